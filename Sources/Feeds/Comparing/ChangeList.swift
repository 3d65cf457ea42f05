import Documents

/// The changes of one event, held as the event's own text, which takes a quarter of the room of as many values.
package struct ChangeList: Sequence, Sendable {
    /// The first changes are kept as values too, so that the usual event is never read back from its text.
    private static let leadingCount = 1000

    package private(set) var count = 0
    private var leading: [Change] = []
    /// A JSON array, or nothing before the first change.
    private var text: [UInt8] = []

    package init(_ changes: some Sequence<Change> = []) {
        for change in changes { append(change) }
    }

    var byteCount: Int { text.count }

    package var json: JSON { count == 0 ? [] : JSON(trusted: text) }

    mutating func append(_ change: Change) {
        if count == 0 {
            text.reserveCapacity(256)
            text.append(UInt8(ascii: "["))
        } else {
            text[text.count - 1] = UInt8(ascii: ",")
        }
        change.append(to: &text)
        text.append(UInt8(ascii: "]"))
        count += 1
        if count <= Self.leadingCount { leading.append(change) }
    }

    package func makeIterator() -> Iterator {
        guard count > leading.count else { return Iterator(leading: leading[...]) }
        var rest = json.eachElement
        for _ in leading { _ = rest.next() }
        return Iterator(leading: leading[...], rest: rest)
    }

    package struct Iterator: IteratorProtocol {
        fileprivate var leading: ArraySlice<Change>
        fileprivate var rest: JSON.Elements?

        package mutating func next() -> Change? {
            leading.popFirst() ?? rest?.next().flatMap(Change.init(json:))
        }
    }
}
