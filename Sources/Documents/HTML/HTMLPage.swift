/// A web page's elements and texts, in the order of the document.
///
/// A node is its index. What is inside one follows it directly, so any part of the page is a range of them.
package struct HTMLPage: Sendable {
    package typealias Node = Int

    struct Entry: Sendable {
        /// An index into `names`, or -1 for a text.
        let name: Int32
        /// -1 for the root.
        let parent: Int32
        /// The node after the last one inside it.
        var end: Int32
        /// For a text, a range of `bytes`. For an element, of `attributes`.
        var content: Range<Int32>
        /// The element before it in the same parent, or -1.
        var previous: Int32 = -1
        /// From 1, among its parent's elements and among those of its own name.
        var place = Place()
        var placeInType = Place()
    }

    struct Place: Sendable {
        var fromStart: Int32 = 1
        var fromEnd: Int32 = 1
    }

    struct Attribute: Sendable {
        let name: Int32
        let value: Range<Int32>
    }

    var entries: [Entry] = []
    var attributes: [Attribute] = []
    var bytes: [UInt8] = []
    var names: [HTMLName] = []
    var nameNumbers: [String: Int32] = [:]

    /// The `html` element, which every page has.
    package var root: Node { 0 }

    func isElement(_ node: Node) -> Bool { entries[node].name >= 0 }

    /// Empty for a text.
    package func name(of node: Node) -> String { isElement(node) ? names[Int(entries[node].name)].text : "" }

    func parent(of node: Node) -> Node? { entries[node].parent < 0 ? nil : Int(entries[node].parent) }

    func previousElement(of node: Node) -> Node? { entries[node].previous < 0 ? nil : Int(entries[node].previous) }

    func descendants(of node: Node) -> Range<Node> { (node + 1)..<Int(entries[node].end) }

    /// The elements right inside it.
    func children(of node: Node) -> [Node] {
        var found: [Node] = []
        appendChildren(of: node, to: &found)
        return found
    }

    func appendChildren(of node: Node, to found: inout [Node]) {
        var child = node + 1
        while child < entries[node].end {
            if isElement(child) { found.append(child) }
            child = Int(entries[child].end)
        }
    }

    func elements(named name: String) -> [Node] {
        guard let number = nameNumbers[name] else { return [] }
        return entries.indices.filter { entries[$0].name == number }
    }

    package func attribute(_ name: String, of node: Node) -> String? {
        nameNumbers[name].flatMap { attribute(numbered: $0, of: node) }.map { String(utf8: $0) }
    }

    func attribute(numbered number: Int32, of node: Node) -> ArraySlice<UInt8>? {
        guard isElement(node) else { return nil }
        for index in entries[node].content where attributes[Int(index)].name == number {
            return slice(attributes[Int(index)].value)
        }
        return nil
    }

    /// Empty for an element.
    func ownText(of node: Node) -> ArraySlice<UInt8> { isElement(node) ? [] : slice(entries[node].content) }

    private func slice(_ range: Range<Int32>) -> ArraySlice<UInt8> {
        bytes[Int(range.lowerBound)..<Int(range.upperBound)]
    }

    /// The `href` of its `base` element, as written.
    package var base: String? { elements(named: "base").lazy.compactMap { attribute("href", of: $0) }.first }
}

/// The work that one reading of a page may take. Selectors and nested matches could otherwise take quadratic time.
package final class PageEffort {
    private var stepsLeft = 30_000_000

    package init() {}

    func spend(_ steps: Int = 1) throws(DocumentError) {
        stepsLeft -= steps
        guard stepsLeft >= 0 else { throw DocumentError(.limit, "the selectors take too much work on this page") }
    }
}
