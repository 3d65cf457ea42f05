/// An element of an XML document, with all that it contains but comments and processing instructions.
package struct XMLElement: Sendable {
    /// Shared by all the elements and attributes that bear it.
    final class Name: Sendable {
        let local: String
        let prefix: String?
        let namespace: String?
        let qualified: String

        init(local: String, prefix: String?, namespace: String?) {
            self.local = local
            self.prefix = prefix
            self.namespace = namespace
            qualified = prefix.map { "\($0):\(local)" } ?? local
        }
    }

    package struct Attribute: Sendable {
        let fullName: Name
        package let value: String

        /// Without its prefix.
        package var name: String { fullName.local }
        package var namespace: String? { fullName.namespace }
    }

    package enum Node: Sendable {
        case text(String)
        case element(XMLElement)
    }

    let fullName: Name
    /// Namespace declarations are not among them.
    package let attributes: [Attribute]
    /// Text and elements, in order.
    package internal(set) var content: [Node] = []

    /// Reads a document and gives its root. Nothing outside the bytes is ever loaded.
    ///
    /// The encoding is told by a byte-order mark, else by `charset`, else by the declaration, else is UTF-8.
    /// `tolerant` forgives what sloppy feeds do: see `XMLRepair`. A document that is cut off fails regardless.
    package init(parsing bytes: [UInt8], charset: String? = nil, tolerant: Bool = false) throws(DocumentError) {
        let label = charset?.isEmpty == false ? charset : declaredEncoding(of: bytes)
        let text = try TextEncoding(of: bytes, label: label).decodeWhole(bytes)
        do {
            self = try XMLReader.read(tolerant ? XMLRepair.repaired(text) : text, tolerant: tolerant)
        } catch {
            throw error.kind == .malformed ? DocumentError(mistaking: text, for: "XML") ?? error : error
        }
    }

    init(fullName: Name, attributes: [Attribute]) {
        self.fullName = fullName
        self.attributes = attributes
    }

    /// Without its prefix.
    package var name: String { fullName.local }
    package var prefix: String? { fullName.prefix }
    package var namespace: String? { fullName.namespace }

    package var children: [XMLElement] {
        content.compactMap { if case .element(let child) = $0 { child } else { nil } }
    }

    /// All the text within it, that of its descendants too, without white space at either end.
    package var text: String {
        var text = ""
        appendText(to: &text)
        return text.trimmed
    }

    /// The value of an attribute, named as the document writes it: `href`, `rdf:about`.
    package subscript(attribute name: String) -> String? {
        attributes.first { $0.fullName.qualified == name }?.value
    }

    private func appendText(to text: inout String) {
        for node in content {
            switch node {
            case .text(let part): text += part
            case .element(let child): child.appendText(to: &text)
            }
        }
    }
}

/// The encoding that `<?xml … encoding="…"?>` names.
private func declaredEncoding(of bytes: [UInt8]) -> String? {
    let declaration = Array(bytes.drop(while: \.isSpace).prefix(200).prefix { $0 != .greaterThan })
    guard declaration.starts(with: "<?xml".utf8), let key = declaration.firstOffset(of: "encoding") else { return nil }
    let isQuote = { (byte: UInt8) in byte == .quote || byte == .apostrophe }
    let name = String(utf8: declaration[key...].drop { !isQuote($0) }.dropFirst().prefix { !isQuote($0) })
    // Having been read as ASCII, it cannot be UTF-16 or UTF-32, whatever it says.
    return name.lowercased().hasPrefix("utf") ? nil : name
}
