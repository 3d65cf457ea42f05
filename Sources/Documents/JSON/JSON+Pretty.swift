extension JSON {
    /// The text with an item to a line, indented by two spaces.
    public var pretty: String {
        var text: [UInt8] = []
        appendPretty(to: &text, depth: 0)
        return String(utf8: text)
    }

    private func appendPretty(to text: inout [UInt8], depth: Int) {
        guard kind == .array || kind == .object, byteCount > 2 else { return append(to: &text) }
        text.append(kind == .array ? .openBracket : .openBrace)
        for element in eachElement {
            text.startLine(depth: depth + 1)
            element.appendPretty(to: &text, depth: depth + 1)
            text.append(.comma)
        }
        for (name, value) in eachMember {
            text.startLine(depth: depth + 1)
            name.append(to: &text)
            text += ": ".utf8
            value.appendPretty(to: &text, depth: depth + 1)
            text.append(.comma)
        }
        text.removeLast()
        text.startLine(depth: depth)
        text.append(kind == .array ? .closeBracket : .closeBrace)
    }
}

extension [UInt8] {
    fileprivate mutating func startLine(depth: Int) {
        append(.newline)
        append(contentsOf: repeatElement(.space, count: 2 * depth))
    }
}
