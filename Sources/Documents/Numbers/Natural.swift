/// A whole number of any size, zero or more. Nearly all fit a machine word, and GMP works on the rest.
enum Natural: Hashable, Sendable, Comparable, CustomStringConvertible {
    /// Below 10¹⁸, so that a sum of two cannot overflow.
    case word(UInt64)
    /// 10¹⁸ or more, in GMP's form: machine words, the least significant first, and the last not zero.
    case long(limbs: [UInt])

    static let wordDigits = 18
    private static var wordLimit: UInt64 { 1_000_000_000_000_000_000 }

    init(_ value: UInt64) {
        self = value < Self.wordLimit ? .word(value) : .long(limbs: [UInt(value)])
    }

    /// `digits` holds one or more ASCII digits, and nothing else.
    init(digits: [UInt8]) {
        self = GMP.parse(digits)
    }

    var isZero: Bool { self == .word(0) }

    var isOdd: Bool {
        switch self {
        case .word(let value): value % 2 == 1
        case .long(let limbs): limbs[0] % 2 == 1
        }
    }

    /// How many decimal digits it has. Zero has none.
    var digitCount: Int {
        guard case .word(let value) = self else { return GMP.digitCount(of: self) }
        var count = 0
        var bound: UInt64 = 1
        while value >= bound {
            count += 1
            bound *= 10
        }
        return count
    }

    var description: String {
        guard case .word(let value) = self else { return GMP.text(of: self) }
        return String(value)
    }

    /// Times ten to the power of `places`, which is not negative.
    func shifted(by places: Int) -> Natural {
        if places == 0 || isZero { return self }
        if case .word(let value) = self, digitCount + places <= Self.wordDigits {
            return .word((0..<places).reduce(value) { value, _ in value * 10 })
        }
        return self * GMP.powerOfTen(places)
    }

    func strippingTrailingZeros() -> (stripped: Natural, zeros: Int) {
        guard case .word(var value) = self else { return GMP.strippingTrailingZeros(of: self) }
        var zeros = 0
        while value != 0, value % 10 == 0 {
            value /= 10
            zeros += 1
        }
        return (.word(value), zeros)
    }

    static func < (a: Natural, b: Natural) -> Bool {
        if case (.word(let a), .word(let b)) = (a, b) { return a < b }
        return GMP.isLess(a, than: b)
    }

    static func + (a: Natural, b: Natural) -> Natural {
        if case (.word(let a), .word(let b)) = (a, b) { return Natural(a + b) }
        return GMP.sum(a, b)
    }

    /// `a` is at least `b`.
    static func - (a: Natural, b: Natural) -> Natural {
        if case (.word(let a), .word(let b)) = (a, b) { return .word(a - b) }
        return GMP.difference(a, b)
    }

    static func * (a: Natural, b: Natural) -> Natural {
        if case (.word(let a), .word(let b)) = (a, b) {
            let (product, overflow) = a.multipliedReportingOverflow(by: b)
            if !overflow { return Natural(product) }
        }
        return GMP.product(a, b)
    }

    /// `divisor` is not zero.
    func divided(by divisor: Natural) -> (quotient: Natural, remainder: Natural) {
        if case (.word(let a), .word(let b)) = (self, divisor) { return (.word(a / b), .word(a % b)) }
        return GMP.divide(self, by: divisor)
    }
}
