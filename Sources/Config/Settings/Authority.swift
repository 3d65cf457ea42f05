import Documents

/// `HOST`, `HOST:PORT` or `[IPV6]:PORT`.
struct Authority {
    /// In lower case and without brackets.
    let host: String
    let port: UInt16?

    init?(_ text: Substring) {
        let isBracketed = text.hasPrefix("[")
        let name = isBracketed ? text.dropFirst().prefix { $0 != "]" } : text.prefix { $0 != ":" }
        guard !name.isEmpty, name.utf8.allSatisfy({ $0.isNameByte || $0 == UInt8(ascii: ":") }) else { return nil }
        guard !isBracketed || name.endIndex < text.endIndex else { return nil }
        host = name.lowercased()

        let rest = text[name.endIndex...].dropFirst(isBracketed ? 1 : 0)
        if rest.isEmpty {
            port = nil
            return
        }
        guard rest.hasPrefix(":"), let number = UInt16(rest.dropFirst()), number > 0 else { return nil }
        port = number
    }
}
