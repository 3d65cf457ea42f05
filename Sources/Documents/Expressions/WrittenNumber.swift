/// What `number()` finds in a text such as `1 299,00 €` or `$1,299.00`.
package enum WrittenNumber {
    case number(Number)
    /// Its one mark could stand for thousands as well as for decimals.
    case ambiguous
    /// It has no number, or more than one.
    case none

    package init(_ text: String, decimalMark: Character?) {
        let text = text.trimmed
        if decimalMark != ",", let plain = Number(text) {
            self = .number(plain)
            return
        }
        guard var first = text.firstIndex(where: \.isDigit), let last = text.lastIndex(where: \.isDigit) else {
            self = .none
            return
        }
        // The point of `$.99` belongs to the number, and that of `Rs.99` does not.
        let opening = text[..<first]
        if let mark = opening.last, ".,".contains(mark), opening.dropLast().last?.isLetter != true {
            first = text.index(before: first)
        }
        let digits = String(text[first...last])
        let readings = (decimalMark.map { [$0] } ?? [".", ","]).compactMap {
            try? Number(amount: digits, decimalMark: $0)
        }
        guard let number = readings.first else {
            self = .none
            return
        }
        guard readings.allSatisfy({ $0 == number }) else {
            self = .ambiguous
            return
        }
        self = .number(Self.endsInMinus(text[..<first]) ? -number : number)
    }

    /// It does in `-5`, `-$5`, `$-5` and `EUR -5`, and not in `A-5` or `Sale - $5`.
    private static func endsInMinus(_ opening: Substring) -> Bool {
        guard let dash = opening.lastIndex(where: { "-−–".contains($0) }) else { return false }
        let before = opening[..<dash]
        let between = opening[dash...].dropFirst()
        if before.isEmpty { return true }
        return before.last?.isLetter == false && between.allSatisfy(\.isCurrencySymbol)
    }
}

extension Character {
    fileprivate var isDigit: Bool { isASCII && isNumber }
}
