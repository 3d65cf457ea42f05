/// The functions that make one number of a list.
enum Aggregate: String, CaseIterable, Sendable { case min, max, sum, avg, count }

/// An aggregate of the values so far. Two can be joined, so that a long list need not be gone through again.
struct Tally: Sendable {
    let aggregate: Aggregate
    private(set) var count = 0
    /// Whether a sum has grown past what a document may hold.
    private(set) var hasOverflowed = false
    /// The least, the greatest or the sum.
    private var number: Number?
    private var hasNonNumber = false

    init(of aggregate: Aggregate) { self.aggregate = aggregate }

    /// For `avg` it is the sum. Nil if a value was no number, since a total without it would be wrong.
    var result: Number? {
        if aggregate == .count { return Number(count) }
        if hasNonNumber { return nil }
        return aggregate == .sum ? number ?? 0 : number
    }

    /// `null` is passed over, as an absent value is, but it counts as an item. Returns the work that it took.
    @discardableResult
    mutating func add(_ value: JSON) -> Int {
        if aggregate == .count {
            count += 1
            return 0
        }
        guard value.kind != .null else { return 0 }
        guard let next = value.numeric else {
            hasNonNumber = true
            return 0
        }
        count += 1
        include(next)
        return next.workUnits + (number?.workUnits ?? 0)
    }

    mutating func add(_ other: Tally) {
        count += other.count
        if other.hasNonNumber { hasNonNumber = true }
        if other.hasOverflowed { hasOverflowed = true }
        if let next = other.number { include(next) }
    }

    private mutating func include(_ next: Number) {
        guard let present = number else {
            number = next
            return
        }
        switch aggregate {
        case .min:
            if next < present { number = next }
        case .max:
            if next > present { number = next }
        case .sum, .avg:
            let sum = present + next
            if sum.fitsInDocument { number = sum } else { hasOverflowed = true }
        case .count:
            break
        }
    }
}
