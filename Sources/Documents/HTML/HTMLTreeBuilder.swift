/// Builds a page from what libxml2 reports, and adds what a browser's parser does and libxml2's does not. Selectors
/// that are copied from a browser count on that: on a `tbody` that nobody wrote, for one.
struct HTMLTreeBuilder {
    typealias Attribute = (name: String, value: Bytes)

    private struct Open {
        let node: Int
        let name: String
        let outlastsBlocks: Bool
        let isBlock: Bool
        /// Its place in `reported`, unless the builder has made it up, or keeps it open.
        var report: Int?
    }

    private static let maxNodes = 500_000
    private static let maxAttributes = 1_000_000
    /// How many open elements are looked through for the one that a tag ends.
    private static let nearby = 8
    private static let deepestKeptOpen = 64

    private var page = HTMLPage()
    private var open: [Open] = []
    /// The names of the elements that libxml2 has open, but for the frame.
    private var reported: [String] = []
    /// Those that libxml2 has just ended with no end tag, from the innermost.
    private var impliedEnds: [String] = []
    private var body: Int?
    /// The text node that more text would join.
    private var openText: Int?

    init() {
        push(unwritten: "html")
        push(unwritten: "head")
    }

    mutating func begin(_ name: String, attributes: [Attribute]) throws(DocumentError) {
        try checkSize()
        let number = number(of: name)
        let kind = page.names[Int(number)]
        takeImpliedEnds(beforeBlock: kind.endsTooMuch)
        if kind.isFrame { return beginFrame(name, attributes: attributes) }
        if isRightInHead, !kind.belongsInHead { beginBody() }
        if kind.endsParagraph, open.last?.name == "p" { pop() }
        if name == "li" { endListItem() }
        if kind.belongsInTable { mendTable(before: name) }
        push(name, number: number, attributes: attributes, report: reported.count)
        reported.append(name)
        if kind.hasNoContent { pop() }
    }

    private mutating func mendTable(before name: String) {
        switch (open.last?.name, name) {
        case ("tbody", "thead"), ("tbody", "tbody"), ("tbody", "tfoot"): pop()
        default: break
        }
        let isCell = name == "td" || name == "th"
        if open.last?.name == "table", name == "tr" || isCell { push(unwritten: "tbody") }
        if isCell, open.last?.name == "tbody" || open.last?.name == "thead" { push(unwritten: "tr") }
        if name == "tr", open.last?.name == "tr" { pop() }
    }

    /// libxml2 ends the item before only if nothing in it was left open.
    private mutating func endListItem() {
        let block = open.suffix(Self.nearby).lastIndex(where: \.isBlock)
        if let block, open[block].name == "li" { popThrough(block) }
    }

    /// Whether the element that libxml2 has just ended may be one that a browser keeps open.
    var mayKeepOpen: Bool { open.last?.outlastsBlocks == true }

    /// For an end that is not written. What comes next decides whether it holds.
    mutating func noteImpliedEnd(_ name: String) { impliedEnds.append(name) }

    mutating func end(_ name: String) {
        takeImpliedEnds(beforeBlock: false)
        if let place = takeReport(of: name) { popThrough(place) }
    }

    /// For an end tag that libxml2 has no open element for.
    mutating func endUnreported(_ name: String) {
        let place = open.suffix(Self.nearby).lastIndex { $0.name == name && $0.report == nil }
        if let place, open[place].outlastsBlocks { popThrough(place) }
    }

    private mutating func takeImpliedEnds(beforeBlock: Bool) {
        if impliedEnds.isEmpty { return }
        for name in impliedEnds {
            guard let place = takeReport(of: name) else { continue }
            // libxml2 no longer counts what is kept open, so the depth is bounded here.
            if beforeBlock, open[place].outlastsBlocks, place < Self.deepestKeptOpen {
                open[place].report = nil
            } else {
                popThrough(place)
            }
        }
        impliedEnds.removeAll(keepingCapacity: true)
    }

    /// Takes note that libxml2 has ended an element. Gives its place in `open`, unless it was ended here already.
    private mutating func takeReport(of name: String) -> Int? {
        guard reported.last == name else { return nil }
        reported.removeLast()
        let innermost = open.lastIndex { $0.report != nil }
        return innermost.flatMap { open[$0].report == reported.count ? $0 : nil }
    }

    mutating func add(text: Bytes) throws(DocumentError) {
        try checkSize()
        takeImpliedEnds(beforeBlock: false)
        if isRightInHead {
            if text.allSatisfy(\.isSpace) { return }
            beginBody()
        }
        let range = store(text)
        if let openText, page.entries[openText].content.upperBound == range.lowerBound {
            page.entries[openText].content = page.entries[openText].content.lowerBound..<range.upperBound
        } else {
            openText = append(name: -1, content: range)
        }
    }

    mutating func finish() -> HTMLPage {
        if body == nil { beginBody() }
        popThrough(0)
        numberElements()
        return page
    }

    private func checkSize() throws(DocumentError) {
        guard page.entries.count > Self.maxNodes || page.attributes.count > Self.maxAttributes else { return }
        throw DocumentError(.limit, "the page has more than \(Self.maxNodes) nodes or \(Self.maxAttributes) attributes")
    }

    // MARK: The frame

    /// Every page has one `html`, `head` and `body`, whichever of them it writes, and however often.
    private mutating func beginFrame(_ name: String, attributes: [Attribute]) {
        if name == "body", body == nil { beginBody() }
        guard let node = name == "html" ? 0 : name == "body" ? body : 1, page.entries[node].content.isEmpty else {
            return
        }
        page.entries[node].content = store(attributes)
    }

    private var isRightInHead: Bool { body == nil && open.count == 2 }

    private mutating func beginBody() {
        popThrough(1)
        body = page.entries.count
        push(unwritten: "body")
    }

    // MARK: Nodes

    private mutating func push(unwritten name: String) {
        push(name, number: number(of: name), attributes: [], report: nil)
    }

    private mutating func push(_ name: String, number: Int32, attributes: [Attribute], report: Int?) {
        let node = append(name: number, content: store(attributes))
        let outlastsBlocks = page.names[Int(number)].outlastsBlocks
        let isBlock = page.names[Int(number)].separator == .line
        open.append(Open(node: node, name: name, outlastsBlocks: outlastsBlocks, isBlock: isBlock, report: report))
        openText = nil
    }

    private mutating func pop() {
        guard let element = open.popLast() else { return }
        // A template's content is no part of the page until a script makes it so.
        if element.name == "template" { page.entries.removeSubrange((element.node + 1)...) }
        page.entries[element.node].end = Int32(page.entries.count)
        openText = nil
    }

    private mutating func popThrough(_ place: Int) {
        while open.count > place { pop() }
    }

    private mutating func append(name: Int32, content: Range<Int32>) -> Int {
        let node = page.entries.count
        let parent = Int32(open.last?.node ?? -1)
        page.entries.append(HTMLPage.Entry(name: name, parent: parent, end: Int32(node + 1), content: content))
        return node
    }

    private mutating func number(of name: String) -> Int32 {
        if let known = page.nameNumbers[name] { return known }
        let number = Int32(page.names.count)
        page.names.append(HTMLName(name))
        page.nameNumbers[name] = number
        return number
    }

    private mutating func store(_ text: Bytes) -> Range<Int32> {
        let start = Int32(page.bytes.count)
        page.bytes += text
        return start..<Int32(page.bytes.count)
    }

    private mutating func store(_ attributes: [Attribute]) -> Range<Int32> {
        let start = Int32(page.attributes.count)
        for (name, value) in attributes {
            let attribute = HTMLPage.Attribute(name: number(of: name), value: store(value))
            page.attributes.append(attribute)
        }
        return start..<Int32(page.attributes.count)
    }

    /// Gives each element its places among its siblings, so that `:nth-child()` need not count.
    private mutating func numberElements() {
        var seenByName = [Int32](repeating: 0, count: page.names.count)
        var children: [HTMLPage.Node] = []
        for parent in page.entries.indices where !page.descendants(of: parent).isEmpty {
            children.removeAll(keepingCapacity: true)
            page.appendChildren(of: parent, to: &children)
            for (index, child) in children.enumerated() {
                let name = Int(page.entries[child].name)
                seenByName[name] += 1
                page.entries[child].previous = index == 0 ? -1 : Int32(children[index - 1])
                page.entries[child].place = .init(fromStart: Int32(index + 1), fromEnd: Int32(children.count - index))
                page.entries[child].placeInType.fromStart = seenByName[name]
            }
            // Counting down again leaves zeros for the next parent.
            for child in children {
                let name = Int(page.entries[child].name)
                page.entries[child].placeInType.fromEnd = seenByName[name]
                seenByName[name] -= 1
            }
        }
    }
}
