/// Finds a JSON Feed amid what a server has printed before or after it, such as PHP's warnings.
enum JSONFeedNotice {
    /// Nil unless the first object in the text is whole, stands by itself, and says that it is a JSON Feed.
    static func feed(in bytes: [UInt8], labels: [String?]) -> Mended<JSON>? {
        guard let decoded = try? TextEncoding(of: bytes, labels: labels).decodeReplacingBadBytes(bytes) else {
            return nil
        }
        let text = decoded.document
        guard let start = startOfObject(in: text), let end = endOfObject(in: text, at: start) else { return nil }
        // An object that ends early by mistake, or that is only an item of a list, is followed by more JSON.
        if let next = text[end...].first(where: { !$0.isSpace }), ",]}\"".utf8.contains(next) { return nil }
        guard !FeedNotice.encloses(text, documentAt: start),
            var feed = try? JSON.read(Array(text[start..<end]), charset: nil),
            feed.document["version"]?.string?.includes("jsonfeed.org") == true
        else { return nil }
        feed.repairs = decoded.repairs.union([.notice])
        return feed
    }

    /// The first `{` that a name follows, which passes over the `{main}` of a stack trace.
    private static func startOfObject(in text: [UInt8]) -> Int? {
        text.indices.prefix(FeedNotice.maxLength).first { at in
            text[at] == .openBrace && text[(at + 1)...].first { !$0.isSpace } == .quote
        }
    }

    private static func endOfObject(in text: [UInt8], at start: Int) -> Int? {
        var depth = 0
        var at = start
        while at < text.count {
            if text[at] == .openBrace { depth += 1 }
            if text[at] == .closeBrace { depth -= 1 }
            at = text[at] == .quote ? text.endOfJSONString(at: at) : at + 1
            if depth == 0 { return at }
        }
        return nil
    }
}
