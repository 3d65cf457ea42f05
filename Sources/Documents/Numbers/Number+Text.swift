extension Number: CustomStringConvertible {
    /// Reads a decimal such as `12`, `-0.5`, `+.5` or `1e-3`.
    /// Nil for anything else, and past 1,000 digits or an exponent of ±10,000.
    public init?(_ text: String) {
        var text = text
        let number = text.withUTF8 { Number(spelling: $0, maxDigits: Limits.digits, maxExponent: Limits.exponent) }
        guard let number else { return nil }
        self = number
    }

    /// The default limits leave room for what arithmetic makes of numbers that were within a document's.
    init?(spelling text: Bytes, maxDigits: Int = 1 << 20, maxExponent: Int = 1 << 20) {
        var at = 0
        func readSign() -> Bool {
            guard at < text.count, text[at] == .minus || text[at] == .plus else { return false }
            at += 1
            return text[at - 1] == .minus
        }
        func readDigits() -> Slice<Bytes> {
            let start = at
            while at < text.count, text[at].isDigit { at += 1 }
            return text[start..<at]
        }

        let isNegative = readSign()
        let whole = readDigits()
        if at < text.count, text[at] == .point { at += 1 }
        let fraction = readDigits()
        let count = whole.count + fraction.count
        var exponent = 0
        if at < text.count, text[at].lowercased == UInt8(ascii: "e") {
            at += 1
            let sign = readSign() ? -1 : 1
            let digits = readDigits()
            guard !digits.isEmpty else { return nil }
            exponent = sign * digits.reduce(0) { min($0 * 10 + Int($1 - .digitZero), maxExponent + 1) }
        }
        guard at == text.count, count > 0, count <= maxDigits, abs(exponent) <= maxExponent else { return nil }

        let coefficient: Natural
        if count <= Natural.wordDigits {
            let append = { (value: UInt64, digit: UInt8) in value * 10 + UInt64(digit - .digitZero) }
            coefficient = .word(fraction.reduce(whole.reduce(0, append), append))
        } else {
            coefficient = Natural(digits: Array(whole) + fraction)
        }
        self.init(isNegative: isNegative, coefficient: coefficient, exponent: exponent - fraction.count)
    }

    /// The shortest form with no exponent: `7`, `-0.25`, `1200`.
    public var description: String { plain(places: max(-exponent, 0)) }

    /// Rounded half to even and written with exactly `places` after the point.
    public func fixed(places: Int) -> String {
        rounded(places: places).plain(places: max(places, 0))
    }

    var scientific: String { "\(isNegative ? "-" : "")\(coefficient)e\(exponent)" }

    /// `places` is enough to show every digit.
    private func plain(places: Int) -> String {
        var text = coefficient.description
        if !coefficient.isZero { text += String(repeating: "0", count: exponent + places) }
        if places > 0 {
            text = String(repeating: "0", count: max(places + 1 - text.utf8.count, 0)) + text
            text.insert(".", at: text.utf8.index(text.endIndex, offsetBy: -places))
        }
        return isNegative ? "-" + text : text
    }
}
