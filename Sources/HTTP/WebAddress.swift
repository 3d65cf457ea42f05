import Platform

/// An `http` or `https` URL, read by the same parser that will fetch it.
package struct WebAddress: Hashable, Sendable {
    /// The whole URL, which has no fragment. It may hold secrets: print `redacted` instead.
    package private(set) var text: String
    /// The host's name, in lower case.
    package let host: String
    /// Scheme, host and any port that is not the default.
    package let origin: String

    package init?(_ text: String) {
        guard let parts = URLParts(Self.escaped(text)) else { return nil }
        self.init(parts: parts)
    }

    private init?(parts: URLParts) {
        parts.removeFragment()
        let scheme = parts.scheme
        host = parts.host
        guard scheme == "http" || scheme == "https", let text = parts.text else { return nil }
        let port = parts.port.map { ":\($0)" } ?? ""
        self.text = text
        origin = "\(scheme)://\(host)\(port)"
    }

    package var scheme: String { origin.hasPrefix("https") ? "https" : "http" }

    /// At least `/`, and not decoded.
    package var path: String { parts?.path ?? "/" }

    /// The `user:password` before the host, not decoded.
    package var userInfo: String? {
        guard let parts else { return nil }
        guard let password = parts.password else { return parts.user }
        return "\(parts.user ?? ""):\(password)"
    }

    /// The origin, path and query.
    package var withoutUserInfo: String {
        let query = parts?.query.map { "?" + $0 } ?? ""
        return origin + path + query
    }

    /// The URL without its user info and query values.
    package var redacted: String {
        let masked = pairs.map { pair in pair.contains("=") ? Self.name(in: pair) + "=…" : "…" }
        return origin + path + Self.querySuffix(masked)
    }

    /// The query's parameters, decoded.
    package var query: [(name: String, value: String)] { pairs.map(Self.decode) }

    /// Adds parameters, in place of any with the same names.
    package func setting(query: [(String, String)]) -> WebAddress {
        if query.isEmpty { return self }
        let names = query.map { name, _ in name }
        let kept = pairs.filter { !names.contains(Self.decode($0).name) }
        let added = query.map { name, value in "\(name.percentEncoded)=\(value.percentEncoded)" }
        return with(pairs: kept + added)
    }

    package func removingQuery(where isUnwanted: (_ name: String, _ value: String) -> Bool) -> WebAddress {
        let kept = pairs.filter { pair in
            let parameter = Self.decode(pair)
            return !isUnwanted(parameter.name, parameter.value)
        }
        return with(pairs: kept)
    }

    /// Where a link or redirect on this page leads, or nil if that is no `http` or `https` URL.
    package func resolving(_ reference: String) -> WebAddress? {
        guard let parts, parts.follow(Self.escaped(reference)) else { return nil }
        return WebAddress(parts: parts)
    }

    /// This address with the user and password of `other`, unless it names a user itself.
    func inheritingUserInfo(from other: WebAddress) -> WebAddress {
        guard let inherited = other.userInfo, userInfo == nil else { return self }
        let start = "\(scheme)://"
        var address = self
        address.text = start + inherited + "@" + text.dropFirst(start.count)
        return address
    }

    /// Parsed again on demand, since every feed keeps an address and few polls need its parts.
    /// Nil only once the query has grown past the 8 MB that libcurl would fetch.
    private var parts: URLParts? { URLParts(text) }

    /// The query's `name=value` pairs, not decoded.
    private var pairs: [String] { (parts?.query ?? "").split(separator: "&").map(String.init) }

    private func with(pairs: [String]) -> WebAddress {
        guard let parts else { return self }
        // The query is appended, because setting it in libcurl would respell its escapes and so break a signature.
        parts.removeQuery()
        var address = self
        address.text = (parts.text ?? origin) + Self.querySuffix(pairs)
        return address
    }

    private static func querySuffix(_ pairs: [String]) -> String {
        pairs.isEmpty ? "" : "?" + pairs.joined(separator: "&")
    }

    private static func name(in pair: String) -> String { String(pair.prefix { $0 != "=" }) }

    private static func decode(_ pair: String) -> (name: String, value: String) {
        let value = String(pair.drop { $0 != "=" }.dropFirst())
        return (name(in: pair).percentDecoded, value.percentDecoded)
    }

    /// Escapes the spaces and non-ASCII text that people paste. In a host's name, libcurl undoes that.
    private static func escaped(_ text: String) -> String {
        text.percentEncoded { byte in byte != UInt8(ascii: " ") && byte < 0x80 }
    }
}
