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
