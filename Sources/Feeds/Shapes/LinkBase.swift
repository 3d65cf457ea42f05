import Documents

/// What a feed's relative links are resolved against, by RFC 3986. It comes from the document alone: the address that
/// the feed was fetched from may be a secret.
struct LinkBase {
    /// Nil while no absolute address is known.
    private var address: Reference?

    /// The first of the links that is absolute.
    init(firstOf links: [String?]) {
        address = links.lazy.compactMap { $0?.nonBlank.map(Reference.init) }.first(where: \.canBeBase)
    }

    /// The base inside an element, which may set `xml:base`.
    func entering(_ element: XMLElement) -> LinkBase {
        guard let link = element[attribute: "xml:base"] else { return self }
        return LinkBase(firstOf: [resolve(link.trimmed), address?.text])
    }

    /// An absolute link stays exactly as it is written, and so does any link where there is no base.
    func resolve(_ link: String) -> String {
        guard var target = address else { return link }
        let reference = Reference(link)
        guard reference.scheme.isEmpty else { return link }
        if !reference.authority.isEmpty {
            (target.authority, target.path) = (reference.authority, reference.path)
        } else if reference.path.hasPrefix("/") {
            target.path = reference.path
        } else if !reference.path.isEmpty {
            let folder = target.path.lastIndex(of: "/").map { target.path[...$0] } ?? "/"
            target.path = folder + reference.path
        }
        let isSameDocument = reference.authority.isEmpty && reference.path.isEmpty && reference.query.isEmpty
        if !isSameDocument { target.query = reference.query }
        target.fragment = reference.fragment
        target.removeDotSegments()
        return target.text
    }
}

/// The parts of a URL, each with its delimiter, and empty if absent.
private struct Reference {
    var scheme: Substring = ""
    var authority: Substring = ""
    var path: Substring
    var query: Substring
    var fragment: Substring

    init(_ text: String) {
        var rest = text[...]
        func take(_ part: Substring) -> Substring {
            rest = rest[part.endIndex...]
            return part
        }
        let word = rest.prefix { $0.isASCII && ($0.isLetter || $0.isNumber || "+-.".contains($0)) }
        if word.first?.isLetter == true, rest[word.endIndex...].first == ":" { scheme = take(rest[...word.endIndex]) }
        if rest.hasPrefix("//") { authority = take(rest[..<rest.dropFirst(2).prefix { !"/?#".contains($0) }.endIndex]) }
        path = take(rest.prefix { $0 != "?" && $0 != "#" })
        query = take(rest.prefix { $0 != "#" })
        fragment = rest
    }

    var text: String { [scheme, authority, path, query, fragment].joined() }

    /// Every link repeats its base, so a long one would let a small document fill memory.
    var canBeBase: Bool { !scheme.isEmpty && authority.count > 2 && text.utf8.count <= 2000 }

    mutating func removeDotSegments() {
        let segments = path.split(separator: "/", omittingEmptySubsequences: false).dropFirst()
        var kept: [Substring] = []
        for segment in segments where segment != "." {
            if segment == ".." { _ = kept.popLast() } else { kept.append(segment) }
        }
        if segments.last == "." || segments.last == ".." { kept.append("") }
        path = kept.map { "/\($0)" }.joined()[...]
    }
}
