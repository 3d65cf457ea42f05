/// Puts a parser's events together as elements, in bounded memory.
struct XMLTreeBuilder {
    /// Of elements, attributes and runs of text together.
    private static let mostNodes = 1_500_000
    private static let maxNames = 50_000

    /// libxml2 interns names, so their addresses identify them.
    struct RawName: Hashable {
        let local, prefix, namespace: UnsafePointer<UInt8>?
    }

    private(set) var root: XMLElement?
    private(set) var open: [XMLElement] = []
    private var pendingText: [UInt8] = []
    private var names: [RawName: XMLElement.Name] = [:]
    /// One copy of each part of a name, such as a long namespace, however many names have it.
    private var strings: [UnsafePointer<UInt8>: String] = [:]
    private var nodeCount = 0
    private let maxNodes: Int

    /// Text of `bytes` cannot itself spell more than one node in every two bytes. Only entities and defaults add more.
    init(forTextOf bytes: Int) {
        maxNodes = min(Self.mostNodes, bytes / 2 + 50_000)
    }

    mutating func name(_ raw: RawName) throws(DocumentError) -> XMLElement.Name {
        if let known = names[raw] { return known }
        guard names.count < Self.maxNames else { throw DocumentError(.limit, "the XML has too many different names") }
        let name = XMLElement.Name(
            local: string(raw.local) ?? "", prefix: string(raw.prefix), namespace: string(raw.namespace))
        names[raw] = name
        return name
    }

    private mutating func string(_ text: UnsafePointer<UInt8>?) -> String? {
        guard let text else { return nil }
        if let known = strings[text] { return known }
        let string = String(cString: text)
        strings[text] = string
        return string
    }

    mutating func begin(_ element: XMLElement) throws(DocumentError) {
        guard open.count < Limits.depth else { throw .tooDeep(limit: Limits.depth) }
        flushText()
        nodeCount += 1 + element.attributes.count
        guard nodeCount <= maxNodes else {
            throw DocumentError(.limit, "the XML has more than \(maxNodes) elements, attributes and texts")
        }
        open.append(element)
    }

    mutating func add(text: Bytes) {
        pendingText += text
    }

    mutating func end() {
        flushText()
        guard let element = open.popLast() else { return }
        if open.isEmpty { root = element } else { open[open.count - 1].content.append(.element(element)) }
    }

    private mutating func flushText() {
        guard !pendingText.isEmpty, !open.isEmpty else { return }
        open[open.count - 1].content.append(.text(String(utf8: pendingText)))
        pendingText.removeAll(keepingCapacity: true)
        nodeCount += 1
    }
}
