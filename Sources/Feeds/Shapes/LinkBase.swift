import Documents
import HTTP

/// What a feed's relative links are resolved against, by RFC 3986. It comes from the document alone: the address that
/// the feed was fetched from may be a secret.
struct LinkBase {
    /// Every link repeats its base, so a long one would let a small document fill memory.
    private static let longestAddress = 2000

    /// Nil while no absolute address is known.
    private let address: WrittenLink?
    private let root: String?

    /// The first of the links that is absolute.
    init(firstOf links: [String?]) {
        let candidates = links.lazy.compactMap { $0?.nonBlank }.filter { $0.utf8.count <= Self.longestAddress }
        address = candidates.map(WrittenLink.init).first(where: \.canBeBase)
        root = address?.root
    }

    /// The base inside an element, which may set `xml:base`.
    func entering(_ element: XMLElement) -> LinkBase {
        guard let link = element[attribute: "xml:base"] else { return self }
        return LinkBase(firstOf: [resolve(link.trimmed), address?.text])
    }

    /// An absolute link stays exactly as it is written, and so does any link where there is no base.
    func resolve(_ link: String) -> String {
        // Most links on a page are like this, and need not be taken apart.
        if let root, link.hasPrefix("/"), !link.hasPrefix("//"), !link.includes("/.") { return root + link }
        return address?.resolving(WrittenLink(link)).text ?? link
    }
}
