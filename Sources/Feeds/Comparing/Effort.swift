/// A count of a comparison's work, in about the nanoseconds that it takes at worst.
///
/// The size of two documents says too little of it: nested lists are hashed again at each depth, and each change
/// repeats the path above it. So a comparison that must be brief counts as it goes, and gives up in time.
struct Effort {
    static let brief = 10_000_000

    private(set) var spent = 0

    mutating func spendOnValue() {
        spent += 1000
    }

    /// Pairing may hash two lists several times, and works on a news item's texts besides.
    mutating func spendOnPairing(bytes: Int, holdsNews: Bool = false) {
        spent += 10_000 + bytes * (holdsNews ? 160 : 40)
    }

    /// It covers the change's share in the summary too.
    mutating func spendOnChange(textSize: Int) {
        spent += 2000 + 20 * textSize
    }
}
