/// A whole number of any size, zero or more. Nearly all fit a machine word; the rest get schoolbook arithmetic.
enum Natural: Hashable, Sendable, Comparable, CustomStringConvertible {
    /// Below 10¹⁸, so that a sum of two cannot overflow.
    case word(UInt64)
    /// More than 18 decimal digits, the least significant first, and the last not zero.
    case long([UInt8])

    static let wordDigits = 18
    private static var wordLimit: UInt64 { 1_000_000_000_000_000_000 }

    init(_ value: UInt64) {
        self = value < Self.wordLimit ? .word(value) : .long(Natural.word(value).digits)
    }

    init(digits: [UInt8]) {
        let significant = digits.prefix(digits.lastIndex { $0 != 0 }.map { $0 + 1 } ?? 0)
        if significant.count > Self.wordDigits {
            self = .long(Array(significant))
        } else {
            self = .word(significant.reversed().reduce(0) { $0 * 10 + UInt64($1) })
        }
    }

    private var digits: [UInt8] {
        switch self {
        case .long(let digits): digits
        case .word(let value): value == 0 ? [] : String(value).utf8.reversed().map { $0 - .digitZero }
        }
    }

    var isZero: Bool { self == .word(0) }

    var isOdd: Bool {
        switch self {
        case .word(let value): value % 2 == 1
        case .long(let digits): digits[0] % 2 == 1
        }
    }

    var digitCount: Int {
        guard case .word(let value) = self else { return digits.count }
        var (count, bound) = (0, 1 as UInt64)
        while value >= bound { (count, bound) = (count + 1, bound * 10) }
        return count
    }

    var description: String {
        guard case .word(let value) = self else { return String(utf8: digits.reversed().map { $0 + .digitZero }) }
        return String(value)
    }

    /// Times ten to the power of `places`.
    func shifted(by places: Int) -> Natural {
        if places == 0 || isZero { return self }
        if case .word(let value) = self, digitCount + places <= Self.wordDigits {
            return .word((0..<places).reduce(value) { value, _ in value * 10 })
        }
        return .long([UInt8](repeating: 0, count: places) + digits)
    }

    func strippingTrailingZeros() -> (stripped: Natural, zeros: Int) {
        switch self {
        case .word(var value):
            var zeros = 0
            while value != 0, value % 10 == 0 { (value, zeros) = (value / 10, zeros + 1) }
            return (.word(value), zeros)
        case .long(let digits):
            let zeros = digits.prefix { $0 == 0 }.count
            return (Natural(digits: Array(digits[zeros...])), zeros)
        }
    }

    static func < (a: Natural, b: Natural) -> Bool {
        if case (.word(let a), .word(let b)) = (a, b) { return a < b }
        guard a.digitCount == b.digitCount else { return a.digitCount < b.digitCount }
        return a.digits.reversed().lexicographicallyPrecedes(b.digits.reversed())
    }

    static func + (a: Natural, b: Natural) -> Natural {
        if case (.word(let a), .word(let b)) = (a, b) { return Natural(a + b) }
        return combine(a.digits, b.digits, sign: 1)
    }

    /// `a` is at least `b`.
    static func - (a: Natural, b: Natural) -> Natural {
        if case (.word(let a), .word(let b)) = (a, b) { return .word(a - b) }
        return combine(a.digits, b.digits, sign: -1)
    }

    static func * (a: Natural, b: Natural) -> Natural {
        if case (.word(let a), .word(let b)) = (a, b) {
            let (product, overflow) = a.multipliedReportingOverflow(by: b)
            if !overflow { return Natural(product) }
        }
        let (a, b) = (a.digits, b.digits)
        var columns = [Int](repeating: 0, count: a.count + b.count)
        for i in a.indices where a[i] != 0 {
            for j in b.indices { columns[i + j] += Int(a[i] * b[j]) }
        }
        return Natural(carrying: columns)
    }

    /// `divisor` is not zero.
    func divided(by divisor: Natural) -> (quotient: Natural, remainder: Natural) {
        if case (.word(let a), .word(let b)) = (self, divisor) { return (.word(a / b), .word(a % b)) }
        var quotient = digits
        var remainder = Natural.word(0)
        for place in quotient.indices.reversed() {
            remainder = remainder.shifted(by: 1) + .word(UInt64(quotient[place]))
            quotient[place] = 0
            while remainder >= divisor {
                remainder = remainder - divisor
                quotient[place] += 1
            }
        }
        return (Natural(digits: quotient), remainder)
    }

    private static func combine(_ a: [UInt8], _ b: [UInt8], sign: Int) -> Natural {
        var columns = [Int](repeating: 0, count: max(a.count, b.count) + 1)
        for place in a.indices { columns[place] = Int(a[place]) }
        for place in b.indices { columns[place] += sign * Int(b[place]) }
        return Natural(carrying: columns)
    }

    private init(carrying columns: [Int]) {
        var carry = 0
        let digits = columns.map { column in
            // No column is below -9, so ten more makes the division round down.
            let (tens, digit) = (column + carry + 10).quotientAndRemainder(dividingBy: 10)
            carry = tens - 1
            return UInt8(digit)
        }
        self.init(digits: digits)
    }
}
