import Documents

extension FeedKind {
    package static let any = FeedKind(rawValue: "any")
}

/// The options of a feed whose data is any document: the reply, or what `select` or `fields` take from it.
package struct DocumentOptions: KindOptions {
    package static let kind = FeedKind.any

    package var select: JSONPath?
    package var fields: [(name: String, path: JSONPath)]?

    package init() {}

    package var reporting: Reporting { Reporting(wording: PlainWording()) }

    func selection(from document: JSON, within limit: GrowthLimit) throws(PollError) -> JSON {
        var bytes = 0
        func value(at path: JSONPath, for purpose: String) throws(PollError) -> JSON {
            let matches = try failingPoll(path.values(in: document))
            // Matches are only views into the document, so they are measured before they are copied.
            bytes += matches.reduce(0) { $0 + $1.byteCount }
            try limit.check(bytes, cause: "with all that \(purpose) matches")
            return try Self.value(of: matches, at: path, in: document, for: purpose)
        }
        if let select { return try value(at: select, for: "select") }
        guard let fields else { return document }
        var members: [(name: String, value: JSON)] = []
        for (name, path) in fields {
            members.append((name, try value(at: path, for: "field \"\(name)\"")))
        }
        return JSON(members: members)
    }

    private static func value(of matches: [JSON], at path: JSONPath, in document: JSON, for purpose: String)
        throws(PollError) -> JSON
    {
        guard path.isSingular else { return JSON(array: matches) }
        guard let match = matches.first else {
            let hint = path.nearMiss(in: document).map { "; did you mean \"\($0.printable)\"?" } ?? ""
            throw PollError(.shape, "\(purpose): \(path) matches nothing in the reply\(hint)")
        }
        return match
    }
}
