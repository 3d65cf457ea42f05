/// An exact decimal number of any size: 0.1 + 0.2 is 0.3, and 7, 7.0 and 70e-1 are one value.
public struct Number: Sendable, Hashable, Comparable, ExpressibleByIntegerLiteral {
    // The coefficient has no trailing zero, and zero has no sign or exponent, so each value has one form.
    let isNegative: Bool
    let coefficient: Natural
    let exponent: Int

    init(isNegative: Bool, coefficient: Natural, exponent: Int) {
        let (stripped, zeros) = coefficient.strippingTrailingZeros()
        self.isNegative = isNegative && !stripped.isZero
        self.coefficient = stripped
        self.exponent = stripped.isZero ? 0 : exponent + zeros
    }

    /// Creates a whole number.
    public init(_ value: Int) {
        self.init(isNegative: value < 0, coefficient: Natural(UInt64(value.magnitude)), exponent: 0)
    }

    /// Creates a whole number.
    public init(integerLiteral value: Int) {
        self.init(value)
    }

    /// The number without its sign.
    public var magnitude: Number { Number(isNegative: false, coefficient: coefficient, exponent: exponent) }

    /// The nearest `Double`, which is infinite past its range.
    public var double: Double { Double(scientific) ?? .nan }

    /// The value, if it is whole and fits.
    public var int: Int? {
        guard exponent >= 0, order <= 19 else { return nil }
        guard case .word(let value) = coefficient.shifted(by: exponent) else { return Int(description) }
        return isNegative ? -Int(value) : Int(value)
    }

    /// How many digits stand before the point. Below 0.1 it is negative: -1 for 0.01, -2 for 0.001.
    var order: Int { coefficient.digitCount + exponent }

    /// Whether the first is the smaller.
    public static func < (a: Number, b: Number) -> Bool {
        guard a.isNegative == b.isNegative else { return a.isNegative }
        return a.isNegative ? isNearerToZero(b, than: a) : isNearerToZero(a, than: b)
    }

    private static func isNearerToZero(_ a: Number, than b: Number) -> Bool {
        if a.coefficient.isZero || b.coefficient.isZero { return !b.coefficient.isZero }
        guard a.order == b.order else { return a.order < b.order }
        let (first, second, _) = aligned(a, b)
        return first < second
    }

    /// The number with the other sign.
    public static prefix func - (a: Number) -> Number {
        Number(isNegative: !a.isNegative, coefficient: a.coefficient, exponent: a.exponent)
    }

    /// The exact sum.
    public static func + (a: Number, b: Number) -> Number {
        let (first, second, exponent) = aligned(a, b)
        if a.isNegative == b.isNegative {
            return Number(isNegative: a.isNegative, coefficient: first + second, exponent: exponent)
        }
        return first < second
            ? Number(isNegative: b.isNegative, coefficient: second - first, exponent: exponent)
            : Number(isNegative: a.isNegative, coefficient: first - second, exponent: exponent)
    }

    /// The exact difference.
    public static func - (a: Number, b: Number) -> Number { a + -b }

    /// The exact product.
    public static func * (a: Number, b: Number) -> Number {
        Number(
            isNegative: a.isNegative != b.isNegative, coefficient: a.coefficient * b.coefficient,
            exponent: a.exponent + b.exponent)
    }

    /// The quotient rounded half to even at `places` after the point, or nil if `divisor` is zero.
    public func divided(by divisor: Number, places: Int) -> Number? {
        guard !divisor.coefficient.isZero else { return nil }
        let shift = exponent - divisor.exponent + places
        let denominator = divisor.coefficient.shifted(by: max(-shift, 0))
        let (quotient, remainder) = coefficient.shifted(by: max(shift, 0)).divided(by: denominator)
        let twice = remainder + remainder
        let roundsUp = twice > denominator || (twice == denominator && quotient.isOdd)
        return Number(
            isNegative: isNegative != divisor.isNegative, coefficient: roundsUp ? quotient + .word(1) : quotient,
            exponent: -places)
    }

    /// The quotient rounded half to even to `significantDigits`, or nil if `divisor` is zero.
    public func divided(by divisor: Number, significantDigits: Int) -> Number? {
        let gap = order - divisor.order
        let scaled = Number(isNegative: false, coefficient: divisor.coefficient, exponent: divisor.exponent + gap)
        return divided(by: divisor, places: significantDigits - (magnitude < scaled ? gap : gap + 1))
    }

    /// Rounded half to even at `places` after the point.
    public func rounded(places: Int) -> Number {
        if exponent >= -places { return self }
        return divided(by: 1, places: places) ?? self
    }

    /// Both coefficients, scaled to the smaller of the two exponents.
    private static func aligned(_ a: Number, _ b: Number) -> (Natural, Natural, exponent: Int) {
        let least = min(a.exponent, b.exponent)
        return (a.coefficient.shifted(by: a.exponent - least), b.coefficient.shifted(by: b.exponent - least), least)
    }
}
