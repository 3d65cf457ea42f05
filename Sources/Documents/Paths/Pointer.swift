/// A JSON Pointer (RFC 6901) in which an item of a list may also be named by its key: `KEY=VALUE`, or
/// `KEY=VALUE,KEY=VALUE` for a key of several parts. The Nth of the items that share a key has `#N` after it.
/// There, `~2` stands for `#` and `~3` for a comma.
package struct Pointer: Hashable, Sendable {
    private struct Segment: Hashable {
        /// Unescaped, and whole.
        let token: String
        /// What comes before a trailing `#N`, split at its commas. An escaped `#` or comma splits nothing.
        let pieces: [String]
        let occurrence: Int
    }

    /// One way to read `KEY=VALUE`.
    private struct Equation {
        private let part: ItemKey.Part
        private let text: String
        private let string: JSON
        private let number: Number?

        /// Both the key and the value may hold an equals sign, so each split is a reading.
        static func readings(of piece: String) -> [Equation] {
            let bytes = Array(piece.utf8)
            let splits = bytes.indices.lazy.filter { bytes[$0] == .equals }.prefix(8)
            return splits.map { Equation(name: bytes[..<$0], value: bytes[($0 + 1)...]) }
        }

        private init(name: ArraySlice<UInt8>, value: ArraySlice<UInt8>) {
            part = ItemKey.Part(String(utf8: name))
            text = String(utf8: value)
            string = JSON(text)
            number = value.withUnsafeBufferPointer { Number(spelling: $0) }
        }

        func holds(for item: JSON) -> Bool {
            guard let value = part.value(in: item) else { return false }
            return switch value.kind {
            case .string: value.isIdentical(to: string)
            case .number: value.number == number && number?.description == text
            default: value.description.hasSameBytes(as: text)
            }
        }
    }

    /// The nth of these characters is written `~n`.
    private static let escapable = Array("~/#,".utf8)

    private let segments: [Segment]

    /// The segments, unescaped.
    package var tokens: [String] { segments.map(\.token) }

    /// Nil unless the text is empty or starts with `/`, and each `~` begins an escape.
    package init?(_ text: String) {
        guard text.isEmpty || text.utf8.first == .slash else { return nil }
        var segments: [Segment] = []
        for raw in Array(text.utf8).split(separator: .slash, omittingEmptySubsequences: false).dropFirst() {
            guard let token = Self.unescape(raw) else { return nil }
            var stem = raw
            var occurrence = 1
            if let mark = raw.lastIndex(of: .hash), let count = Self.position(raw[(mark + 1)...]), count > 0 {
                stem = raw[..<mark]
                occurrence = count
            }
            let pieces = stem.split(separator: .comma, omittingEmptySubsequences: false).compactMap(Self.unescape)
            segments.append(Segment(token: token, pieces: pieces, occurrence: occurrence))
        }
        self.segments = segments
    }

    /// The `tokens` of a pointer, for those who need no more of it. Empty if it is none.
    package static func tokens(of text: String) -> [String] {
        guard text.utf8.first == .slash else { return [] }
        return Array(text.utf8).dropFirst().split(separator: .slash, omittingEmptySubsequences: false)
            .compactMap(unescape)
    }

    // MARK: Reading

    package func resolve(in document: JSON) -> JSON? {
        var current = document
        for segment in segments {
            guard let next = Self.child(segment, of: current) else { return nil }
            current = next
        }
        return current
    }

    /// Each value that it passes through, as far as it leads, and whether it goes on from there by an index.
    package func stops(in document: JSON) -> [(value: JSON, isLeftByIndex: Bool)] {
        var stops: [(value: JSON, isLeftByIndex: Bool)] = []
        var current = document
        for segment in segments {
            stops.append((current, Self.position(segment.token.utf8) != nil))
            guard let next = Self.child(segment, of: current) else { break }
            current = next
        }
        return stops
    }

    private static func child(_ segment: Segment, of parent: JSON) -> JSON? {
        if let member = parent[segment.token] { return member }
        if let position = position(segment.token.utf8) { return parent[position] }

        // A comma is part of the value in a key of one part, and separates the parts of any other.
        var keys = Equation.readings(of: segment.pieces.joined(separator: ",")).map { [[$0]] }
        if (2...32).contains(segment.pieces.count) { keys.append(segment.pieces.map(Equation.readings)) }
        for parts in keys {
            var remaining = segment.occurrence
            for item in parent.eachElement {
                let isMatch = parts.allSatisfy { readings in readings.contains { $0.holds(for: item) } }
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

    private static func unescape(_ raw: ArraySlice<UInt8>) -> String? {
        guard raw.contains(UInt8(ascii: "~")) else { return String(utf8: raw) }
        var rest = raw
        var token: [UInt8] = []
        while let byte = rest.popFirst() {
            guard byte == UInt8(ascii: "~") else {
                token.append(byte)
                continue
            }
            guard let digit = rest.popFirst() else { return nil }
            let code = Int(digit) - Int(UInt8.digitZero)
            guard escapable.indices.contains(code) else { return nil }
            token.append(escapable[code])
        }
        return String(utf8: token)
    }

    // MARK: Writing

    /// The segment for an object's member.
    package static func escape(member: String) -> String {
        escape(member, special: "~/")
    }

    /// The segment for an item of a keyed list. `occurrence` counts from 1.
    package static func segment(key: String, value: JSON, occurrence: Int) -> String {
        segment(names: [key], values: [value], occurrence: occurrence)
    }

    static func segment(names: [String], values: [JSON], occurrence: Int) -> String {
        let special = names.count > 1 ? "~/#," : "~/#"
        let pieces = zip(names, values).map { name, value in
            escape(name + "=" + (value.number?.description ?? value.plainText), special: special)
        }
        let segment = pieces.joined(separator: ",")
        return occurrence > 1 ? "\(segment)#\(occurrence)" : segment
    }

    private static func escape(_ text: String, special: String) -> String {
        let mayNeedEscape = text.utf8.contains {
            $0 == UInt8(ascii: "~") || $0 == .slash || $0 == .hash || $0 == .comma
        }
        guard mayNeedEscape else { return text }
        var escaped: [UInt8] = []
        for byte in text.utf8 {
            if let code = escapable.firstIndex(of: byte), special.utf8.contains(byte) {
                escaped += "~\(code)".utf8
            } else {
                escaped.append(byte)
            }
        }
        return String(utf8: escaped)
    }
}
