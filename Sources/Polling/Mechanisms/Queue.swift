/// First in, first out, in amortised constant time.
@usableFromInline
struct Queue<Element> {
    @usableFromInline var slots: ContiguousArray<Element?> = []
    @usableFromInline var head = 0

    @inlinable
    init() {}

    @inlinable var count: Int { slots.count - head }
    @inlinable var isEmpty: Bool { slots.count == head }
    var first: Element? { isEmpty ? nil : slots[head] }

    @inlinable
    mutating func append(_ element: Element) {
        slots.append(element)
    }

    @inlinable
    mutating func popFirst() -> Element? {
        guard !isEmpty else { return nil }
        let element = slots[head].take()
        head += 1
        if head * 2 >= slots.count {
            slots.removeFirst(head)
            head = 0
        }
        return element
    }

    /// Takes out the element at an offset from the first.
    mutating func remove(at offset: Int) -> Element? {
        offset == 0 ? popFirst() : slots.remove(at: head + offset)
    }

    func contains(_ element: Element) -> Bool where Element: Equatable {
        slots[head...].contains(element)
    }
}
