/// For each item of one list, a position in another, or nil. It takes a quarter of the room of `[Int?]`.
struct Origins: RandomAccessCollection, MutableCollection {
    /// No document is large enough for a position that does not fit.
    private var positions: [Int32]

    /// All nil.
    init(count: Int) {
        positions = [Int32](repeating: -1, count: count)
    }

    init(_ origins: some Sequence<Int?>) {
        positions = origins.map { Int32($0 ?? -1) }
    }

    var startIndex: Int { 0 }
    var endIndex: Int { positions.count }

    subscript(index: Int) -> Int? {
        get { positions[index] < 0 ? nil : Int(positions[index]) }
        set { positions[index] = Int32(newValue ?? -1) }
    }
}
