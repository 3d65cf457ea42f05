extension Number {
    /// A short spelling in JSON: plain, unless that would take a great many zeros. It keeps to a document's limits on
    /// digits and exponents wherever some spelling does.
    package var compact: String {
        let hasManyZeros = exponent > 100 || order < -100
        if !hasManyZeros, plainDigitCount <= Limits.digits { return description }
        let written = writtenExponent
        let rest = Number(isNegative: isNegative, coefficient: coefficient, exponent: exponent - written)
        return rest.plainDigitCount <= Limits.digits ? "\(rest)e\(written)" : scientific
    }

    /// Whether a document may hold it. Arithmetic can make a number that none may from two that one did.
    package var fitsInDocument: Bool {
        let rest = Number(isNegative: false, coefficient: coefficient, exponent: exponent - writtenExponent)
        return rest.plainDigitCount <= Limits.digits
    }

    /// Whether one is more than 10³⁰ times the other, where exact arithmetic on both is slow and tells nothing.
    package func isFar(from other: Number) -> Bool { abs(order - other.order) > 30 }

    private var writtenExponent: Int { min(max(exponent, -Limits.exponent), Limits.exponent) }

    /// Of `description`, with the zero before its point.
    private var plainDigitCount: Int { max(order, 1) + max(-exponent, 0) }
}
