import Documents

extension Setting {
    /// These describe how the message is framed, which is the HTTP client's business.
    private static let reservedHeaders = ["content-length", "transfer-encoding", "connection", "upgrade"]

    func headers() -> [NamedSecret] {
        var seen: Set<String> = []
        return (members ?? []).compactMap { header in
            guard header.name.isHeaderName else {
                // Not quoted: it may be a whole header, secret and all.
                source.addMistake("\(name): \(Self.headerNameRule)", at: header.value.keyPosition)
                return nil
            }
            let lowercased = header.name.lowercased()
            if Self.reservedHeaders.contains(lowercased) { header.refuseKey("pollerd sets this header itself") }
            if !seen.insert(lowercased).inserted { header.refuseKey("given twice, in different letter case") }
            let value = header.secret { $0.isEmpty ? $0 : header.checkedLine($0) }
            return value.map { NamedSecret(name: header.name, value: $0) }
        }
    }

    func query(reading value: (Setting) -> Secret? = { $0.secret() }) -> [NamedSecret] {
        (members ?? []).compactMap { parameter in
            if parameter.name.isEmpty { return refused("a parameter has no name") }
            return value(parameter).map { NamedSecret(name: parameter.name, value: $0) }
        }
    }

    static let headerNameRule = "a header's name is made of letters, digits and dashes, with no colon or space"
}

extension String {
    /// A token, in the words of RFC 9110.
    var isHeaderName: Bool {
        !isEmpty && utf8.allSatisfy { $0.isNameByte || "!#$%&'*+^`|~".utf8.contains($0) }
    }
}
