/// What one comparison may hold, so that its memory follows the size of the data and not the data's shape.
struct ComparisonLimits {
    /// The most changes in one event, and the most that wait for `confirm` one by one.
    var changes: Int
    /// The bytes of all paths and labels. Each change repeats those of the values above it.
    var text: Int
    /// The bytes of the changes in windows, which are never abridged.
    var windows: Int
    /// The bytes of all notes, as `NoteBudget` reckons them.
    var notes: Int
}

extension ComparisonLimits {
    init(dataSize: Int) {
        let size = max(dataSize, 1 << 20)
        self.init(changes: 200_000, text: min(8 * size, 64 << 20), windows: 22 * size, notes: 16 * size)
    }
}

/// How much more a comparison may note for the next.
struct NoteBudget {
    private static let bytesOfNote = 256

    private let limits: ComparisonLimits
    /// In bytes.
    private(set) var spent = 0
    private var waits = 0

    init(_ limits: ComparisonLimits) { self.limits = limits }

    var isSpent: Bool { spent > limits.notes || waits > limits.changes }

    /// A note that says something is stored with the way to its value, which takes `pathSize`.
    mutating func spendOnNote(pathSize: Int) {
        spent += Self.bytesOfNote + pathSize
    }

    mutating func spendOnWait(pathSize: Int) {
        waits += 1
        spendOnNote(pathSize: pathSize)
    }
}
