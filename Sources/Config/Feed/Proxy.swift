import Documents

extension ValueType where Value == Secret {
    static var proxy: Self {
        Self(read: { $0.proxy() }, write: { .secret($0, shown: \.printableProxy) }, isSecret: true)
    }
}

extension Secret {
    fileprivate var printableProxy: String { ProxyAddress(reveal())?.printable ?? Self.mask }
}

extension Setting {
    fileprivate func proxy() -> Secret? {
        secret { text in
            guard let line = checkedLine(text) else { return nil }
            return ProxyAddress(line) == nil ? refused("expected a URL such as \"http://HOST:3128\"") : line
        }
    }
}

/// A proxy's URL. Without a scheme it is HTTP, as in the proxy variables.
private struct ProxyAddress {
    private static let schemes = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"]

    /// Without the user info.
    let printable: String

    init?(_ text: String) {
        let scheme = Self.schemes.map { $0 + "://" }.first(where: text.lowercased().hasPrefix) ?? ""
        let rest = text.dropFirst(scheme.count).dropLast(text.hasSuffix("/") ? 1 : 0)
        let host = rest.lastIndex(of: "@").map { rest[$0...].dropFirst() } ?? rest
        guard Authority(host) != nil, !String(rest).includes("://") else { return nil }
        printable = scheme + host
    }
}
