import Documents

/// Numbers of any size in little room. A `Double` would not do, as it has neither the range nor the digits.
extension Number {
    private static let digitsKept = 12

    /// Exact, unless that would be very long.
    package var short: String { shortened(past: 20) }

    /// Past `limit` characters it gets an exponent, or is rounded and has `≈` before it, or both.
    func shortened(past limit: Int) -> String {
        if description.count <= limit { return description }
        let rounded = divided(by: 1, significantDigits: Self.digitsKept) ?? self
        let text = rounded.description.count <= Self.digitsKept + 4 ? rounded.description : rounded.withExponent
        return rounded == self ? text : "≈" + text
    }

    /// Such as `1.5e+30`, with every digit.
    var withExponent: String {
        var digits = magnitude.description.filter { $0 != "." }.drop { $0 == "0" }
        while digits.last == "0" { digits.removeLast() }
        guard let first = digits.popFirst() else { return "0" }
        let fraction = digits.isEmpty ? "" : ".\(digits)"
        return "\(self < 0 ? "-" : "")\(first)\(fraction)e\(power < 0 ? "" : "+")\(power)"
    }

    /// The power of ten of its first digit: 2 for 345, and -2 for 0.03.
    var power: Int {
        let text = magnitude.description
        guard text.hasPrefix("0.") else { return text.prefix { $0 != "." }.count - 1 }
        return -text.dropFirst(2).prefix { $0 == "0" }.count - 1
    }
}
