/// A JSON Pointer (RFC 6901) in which an item of a list may also be named as `KEY=VALUE`,
/// and the Nth of those that share that value as `KEY=VALUE#N`. There, `~2` stands for `#`.
package struct Pointer: Hashable, Sendable {
    private struct Segment: Hashable {
        /// Unescaped, and whole.
        let token: String
        /// The token split at a trailing `#N`, which an escaped `#` does not begin.
        let stem: String
        let occurrence: Int
    }

    private let segments: [Segment]

    /// The segments, unescaped.
    package var tokens: [String] { segments.map(\.token) }

    /// Nil unless the text is empty or starts with `/`, and each `~` begins an escape.
    package init?(_ text: String) {
        guard text.isEmpty || text.utf8.first == .slash else { return nil }
        var segments: [Segment] = []
        for raw in Array(text.utf8).split(separator: .slash, omittingEmptySubsequences: false).dropFirst() {
            guard let token = Self.unescape(raw) else { return nil }
            if let mark = raw.lastIndex(of: .hash), let occurrence = Self.position(raw[(mark + 1)...]),
                occurrence > 0, let stem = Self.unescape(raw[..<mark])
            {
                segments.append(Segment(token: token, stem: stem, occurrence: occurrence))
            } else {
                segments.append(Segment(token: token, stem: token, occurrence: 1))
            }
        }
        self.segments = segments
    }

    package func resolve(in document: JSON) -> JSON? {
        var current = document
        for segment in segments {
            guard let next = current[segment.token] ?? Self.item(segment, in: current) else { return nil }
            current = next
        }
        return current
    }

    /// The segment for an object's member.
    package static func escape(member: String) -> String {
        escape(member, special: "~/")
    }

    /// The segment for an item of a keyed list. `occurrence` counts from 1.
    package static func segment(key: String, value: JSON, occurrence: Int) -> String {
        let segment = escape(key + "=" + (value.number?.description ?? value.plainText), special: "~/#")
        return occurrence > 1 ? "\(segment)#\(occurrence)" : segment
    }

    private static func item(_ segment: Segment, in list: JSON) -> JSON? {
        if let position = position(segment.token.utf8) { return list[position] }
        // Both the key and the value may hold an equals sign, so each split is tried.
        let stem = Array(segment.stem.utf8)
        for split in stem.indices.lazy.filter({ stem[$0] == .equals }).prefix(8) {
            let (key, text) = (String(utf8: stem[..<split]), String(utf8: stem[(split + 1)...]))
            let asString = JSON(text)
            let asNumber = stem[(split + 1)...].withUnsafeBufferPointer { Number(spelling: $0) }
            var remaining = segment.occurrence
            for item in list.eachElement {
                guard let value = item[key] else { continue }
                let isMatch =
                    switch value.kind {
                    case .string: value.isIdentical(to: asString)
                    case .number: value.number == asNumber && asNumber?.description == text
                    default: value.description.hasSameBytes(as: text)
                    }
                if isMatch { remaining -= 1 }
                if remaining == 0 { return item }
            }
        }
        return nil
    }

    private static func position(_ digits: some Collection<UInt8>) -> Int? {
        guard digits.allSatisfy(\.isDigit), digits.count == 1 || digits.first != .digitZero else { return nil }
        return Int(String(utf8: digits))
    }

    /// The nth of the `special` characters is written `~n`.
    private static func escape(_ text: String, special: String) -> String {
        let mayNeedEscape = text.utf8.contains { $0 == UInt8(ascii: "~") || $0 == .slash || $0 == .hash }
        guard mayNeedEscape else { return text }
        let special = Array(special.utf8)
        var escaped: [UInt8] = []
        for byte in text.utf8 {
            if let code = special.firstIndex(of: byte) { escaped += "~\(code)".utf8 } else { escaped.append(byte) }
        }
        return String(utf8: escaped)
    }

    private static func unescape(_ raw: ArraySlice<UInt8>) -> String? {
        var (rest, token) = (raw, [UInt8]())
        while let byte = rest.popFirst() {
            guard byte == UInt8(ascii: "~") else {
                token.append(byte)
                continue
            }
            switch rest.popFirst() {
            case UInt8(ascii: "0"): token.append(byte)
            case UInt8(ascii: "1"): token.append(.slash)
            case UInt8(ascii: "2"): token.append(.hash)
            default: return nil
            }
        }
        return String(utf8: token)
    }
}
