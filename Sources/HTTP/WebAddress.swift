import CCurl
import Platform

/// An `http` or `https` URL, read by the same parser that will fetch it.
package struct WebAddress: Hashable, Sendable {
    /// The whole URL. It may hold secrets: print `redacted` instead.
    package private(set) var text: String
    /// The host's name, in lower case.
    package let host: String
    /// Scheme, host and any port that is not the default.
    package let origin: String

    package init?(_ text: String) { self.init(parsing: [text]) }

    /// Each text after the first is a reference, relative to those before it.
    private init?(parsing texts: [String]) {
        guard let url = curl_url() else { return nil }
        defer { curl_url_cleanup(url) }
        for text in texts {
            guard !text.utf8.contains(0), curl_url_set(url, CURLUPART_URL, Self.escapingPath(text), 0) == CURLUE_OK
            else { return nil }
        }
        curl_url_set(url, CURLUPART_FRAGMENT, nil, 0)
        func part(_ part: CURLUPart) -> String? {
            var value: UnsafeMutablePointer<CChar>?
            defer { curl_free(value) }
            curl_url_get(url, part, &value, UInt32(CURLU_NO_DEFAULT_PORT))
            return value.map { String(cString: $0) }
        }
        guard let scheme = part(CURLUPART_SCHEME), scheme == "http" || scheme == "https",
            let host = part(CURLUPART_HOST)?.lowercased(), let text = part(CURLUPART_URL)
        else { return nil }
        self.text = text
        self.host = host
        origin = "\(scheme)://\(host)" + (part(CURLUPART_PORT).map { ":\($0)" } ?? "")
    }

    package var scheme: String { origin.hasPrefix("https") ? "https" : "http" }

    /// The URL without its user info and query values.
    package var redacted: String {
        let path = withoutQuery.utf8.dropFirst(scheme.count + 3).drop { $0 != UInt8(ascii: "/") }
        let names = pairs.map { $0.contains("=") ? $0.prefix { $0 != "=" } + "=…" : "…" }
        return origin + String(decoding: path, as: UTF8.self)
            + (names.isEmpty ? "" : "?" + names.joined(separator: "&"))
    }

    /// The `user:password` before the host, as written.
    package var userInfo: String? {
        let authority = text.dropFirst(scheme.count + 3).prefix { $0 != "/" }
        return authority.lastIndex(of: "@").map { String(authority[..<$0]) }
    }

    /// The query's parameters, decoded.
    package var query: [(name: String, value: String)] { pairs.map(Self.decode) }

    /// Adds parameters, in place of any with the same names.
    package func setting(query: [(String, String)]) -> WebAddress {
        if query.isEmpty { return self }
        let kept = pairs.filter { pair in !query.contains { $0.0 == Self.decode(pair).name } }
        return with(pairs: kept + query.map { "\($0.0.percentEncoded)=\($0.1.percentEncoded)" })
    }

    package func removingQuery(where isUnwanted: (_ name: String, _ value: String) -> Bool) -> WebAddress {
        with(
            pairs: pairs.filter {
                let (name, value) = Self.decode($0)
                return !isUnwanted(name, value)
            })
    }

    /// Where a link or redirect on this page leads, or nil if that is no `http` or `https` URL.
    package func resolving(_ reference: String) -> WebAddress? { WebAddress(parsing: [text, reference]) }

    private var withoutQuery: Substring { text.prefix { $0 != "?" } }

    private var pairs: [String] { text.drop { $0 != "?" }.dropFirst().split(separator: "&").map(String.init) }

    private func with(pairs: [String]) -> WebAddress {
        var address = self
        address.text = withoutQuery + (pairs.isEmpty ? "" : "?" + pairs.joined(separator: "&"))
        return address
    }

    private static func decode(_ pair: String) -> (name: String, value: String) {
        let name = pair.prefix { $0 != "=" }
        return (String(name).percentDecoded, String(pair[name.endIndex...].dropFirst()).percentDecoded)
    }

    /// Escapes the spaces and non-ASCII text that people paste into paths, but not into host names.
    private static func escapingPath(_ text: String) -> String {
        if text.utf8.allSatisfy({ $0 > 0x20 && $0 < 0x7F }) { return text }
        let parts = text.split(separator: "/", maxSplits: 3, omittingEmptySubsequences: false)
        let hasHost = parts.count >= 3 && parts[1].isEmpty
        let pathStart = hasHost ? parts[2].prefix { $0 != "?" }.endIndex : text.startIndex
        return text[..<pathStart] + String(text[pathStart...]).percentEncoded { $0 != 0x20 && $0 < 0x80 }
    }
}
