/// A short name for ``Subscribers/Demand``.
public typealias Demand = Subscribers.Demand

extension Subscribers {
    /// A number of values that a subscriber will take. Arithmetic stops at ``none`` and at ``unlimited``.
    public struct Demand: Hashable, Comparable, Sendable, CustomStringConvertible {
        /// `Int.max` stands for no limit.
        @usableFromInline let count: Int

        @inlinable
        init(count: Int) {
            self.count = Swift.max(count, 0)
        }

        /// No values.
        @inlinable public static var none: Demand { Demand(count: 0) }

        /// Every value that there is.
        @inlinable public static var unlimited: Demand { Demand(count: .max) }

        /// At most `value` values. A negative number counts as zero.
        @inlinable
        public static func max(_ value: Int) -> Demand { Demand(count: value) }

        /// The number of values, or nil if there is no limit.
        @inlinable public var max: Int? { count == .max ? nil : count }

        public var description: String { self.max.map { "max(\($0))" } ?? "unlimited" }

        /// The sum, or ``unlimited`` if that is too large to count.
        @inlinable
        public static func + (left: Demand, right: Demand) -> Demand {
            let (sum, overflow) = left.count.addingReportingOverflow(right.count)
            return overflow ? .unlimited : Demand(count: sum)
        }

        /// The difference, and no less than ``none``. Nothing taken from ``unlimited`` makes it smaller.
        @inlinable
        public static func - (left: Demand, right: Demand) -> Demand {
            left.count == .max ? left : Demand(count: left.count - right.count)
        }

        /// The product, or ``unlimited`` if that is too large to count.
        public static func * (left: Demand, right: Int) -> Demand {
            let (product, overflow) = left.count.multipliedReportingOverflow(by: Swift.max(right, 0))
            return overflow ? .unlimited : Demand(count: product)
        }

        @inlinable
        public static func < (left: Demand, right: Demand) -> Bool { left.count < right.count }

        /// Adds demand in place.
        @inlinable
        public static func += (left: inout Demand, right: Demand) { left = left + right }

        /// Takes demand away in place.
        @inlinable
        public static func -= (left: inout Demand, right: Demand) { left = left - right }
    }
}

extension Subscribers.Demand {
    /// Adds a number of values.
    public static func + (left: Self, right: Int) -> Self { left + .max(right) }

    /// Takes away a number of values.
    public static func - (left: Self, right: Int) -> Self { left - .max(right) }

    /// Adds a number of values in place.
    public static func += (left: inout Self, right: Int) { left = left + right }

    /// Takes away a number of values in place.
    public static func -= (left: inout Self, right: Int) { left = left - right }

    /// Whether the demand is for exactly this many values.
    public static func == (left: Self, right: Int) -> Bool { left.max == right }

    /// Whether the demand is for more than this many values.
    public static func > (left: Self, right: Int) -> Bool { left.max.map { $0 > right } ?? true }

    /// Whether the demand is for at least this many values.
    public static func >= (left: Self, right: Int) -> Bool { left > right || left == right }

    /// Whether the demand is for fewer than this many values.
    public static func < (left: Self, right: Int) -> Bool { !(left >= right) }

    /// Whether the demand is for at most this many values.
    public static func <= (left: Self, right: Int) -> Bool { !(left > right) }

    /// Whether the demand is for any other number of values.
    public static func != (left: Self, right: Int) -> Bool { !(left == right) }
}
