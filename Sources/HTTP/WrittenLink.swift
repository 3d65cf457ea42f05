import Platform

/// A link in a document, which keeps its spelling because it is stored and compared.
///
/// libcurl respells a URL that it parses: it escapes text, adds a `/`, and drops an empty query. It also resolves
/// `#top` to the wrong page. So a link is only cut at its delimiters here, and libcurl is given just the path.
package struct WrittenLink {
    // Each piece has its delimiter, and is empty if absent.
    private var scheme: Substring = ""
    private var authority: Substring = ""
    private var path: Substring
    private var query: Substring
    private var fragment: Substring

    package init(_ text: String) {
        // By bytes, which is many times faster than by characters.
        let fragmentStart = text.utf8.firstIndex(of: UInt8(ascii: "#")) ?? text.endIndex
        let queryStart = text.utf8[..<fragmentStart].firstIndex(of: UInt8(ascii: "?")) ?? fragmentStart
        fragment = text[fragmentStart...]
        query = text[queryStart..<fragmentStart]
        path = text[..<queryStart]
        if let colon = path.utf8.firstIndex(of: UInt8(ascii: ":")), Self.isScheme(path[..<colon]) {
            scheme = path[...colon]
            path = path[scheme.endIndex...]
        }
        if path.hasPrefix("//") {
            let end = path.dropFirst(2).firstIndex(of: "/") ?? path.endIndex
            authority = path[..<end]
            path = path[end...]
        }
    }

    package var text: String { [scheme, authority, path, query, fragment].joined() }

    /// The scheme and the host, as they are written.
    package var root: String { String(scheme + authority) }

    /// Whether it has a scheme and a host.
    package var canBeBase: Bool { !scheme.isEmpty && authority.count > "//".count }

    /// Where `link` leads from here, by RFC 3986. One that has a scheme is left as it is.
    package func resolving(_ link: WrittenLink) -> WrittenLink {
        guard link.scheme.isEmpty else { return link }
        var target = link
        target.scheme = scheme
        if link.authority.isEmpty {
            target.authority = authority
            if link.path.isEmpty {
                target.path = path
                if link.query.isEmpty { target.query = query }
            } else if !link.path.hasPrefix("/") {
                let folder = path.lastIndex(of: "/").map { path[...$0] } ?? "/"
                target.path = folder + link.path
            }
        }
        target.path = Self.removingDotSegments(from: target.path)
        return target
    }

    private static func isScheme(_ word: Substring) -> Bool {
        guard word.first?.isLetter == true, word.allSatisfy(\.isASCII) else { return false }
        return word.allSatisfy { $0.isLetter || $0.isNumber || "+-.".contains($0) }
    }

    private static func removingDotSegments(from path: Substring) -> Substring {
        guard path.utf8.contains(UInt8(ascii: ".")) else { return path }
        guard path.split(separator: "/").contains(where: { $0 == "." || $0 == ".." }) else { return path }
        // With all else escaped, libcurl finds nothing to refuse or respell.
        let escaped = String(path).percentEncoded { $0 == UInt8(ascii: "/") || $0 == UInt8(ascii: ".") }
        guard let parts = URLParts("http://host" + escaped) else { return path }
        return parts.path.percentDecoded[...]
    }
}
