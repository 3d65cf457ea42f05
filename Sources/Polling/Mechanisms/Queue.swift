/// First in, first out, in amortised constant time. One element, which is the usual load, needs no allocation.
@usableFromInline
struct Queue<Element> {
    @usableFromInline var first: Element?
    /// The others, from `head` on.
    @usableFromInline var rest: ContiguousArray<Element?> = []
    @usableFromInline var head = 0

    @inlinable
    init() {}

    @inlinable var count: Int { isEmpty ? 0 : 1 + rest.count - head }
    @inlinable var isEmpty: Bool { first == nil }

    @inlinable
    mutating func append(_ element: Element) {
        if isEmpty { first = element } else { rest.append(element) }
    }

    @inlinable
    mutating func popFirst() -> Element? {
        let element = first.take()
        if !rest.isEmpty { refillFirst() }
        return element
    }

    @inlinable
    mutating func refillFirst() {
        first = rest[head].take()
        head += 1
        dropSpentSlots()
    }

    /// Takes out the element at an offset from the first.
    @inlinable
    mutating func remove(at offset: Int) -> Element? {
        guard offset > 0 else { return popFirst() }
        defer { dropSpentSlots() }
        return rest.remove(at: head + offset - 1)
    }

    func contains(_ element: Element) -> Bool where Element: Equatable {
        first == element || rest[head...].contains(element)
    }

    @inlinable
    mutating func dropSpentSlots() {
        guard head * 2 >= rest.count else { return }
        rest.removeFirst(head)
        head = 0
    }
}
