extension Number {
    /// Reads a sum of money as people write it: `12.50`, `12,50`, `1,234.56`, `1.234,56`, `1 234,56` or `-5`.
    /// `decimalMark` settles which mark comes before the decimals.
    package init(amount text: String, decimalMark: Character? = nil) throws(InputError) {
        let unreadable = InputError("\"\(text)\" is not an amount: write one such as 12.50 or 12,50")
        var body = text.trimmed[...]
        let sign = body.first == "-" || body.first == "−" ? "-" : ""
        if let first = body.first, "+-−".contains(first) { body.removeFirst() }

        let isDigit = { (character: Character) in character.isASCII && character.isNumber }
        var marks = body.filter { !isDigit($0) }.map { mark -> Character in
            if mark.isWhitespace { return " " }
            return mark == "’" ? "'" : mark
        }
        var groups = body.split(omittingEmptySubsequences: false) { !isDigit($0) }
        let startsLikeThousands = (1...3).contains(groups[0].count) && groups[0].first != "0"
        if decimalMark == nil, marks == [","], startsLikeThousands, groups[1].count == 3 {
            let whole = sign + groups[0]
            let rest = groups[1]
            throw InputError(
                "\"\(text)\" is ambiguous, as a comma can mark thousands or decimals: "
                    + "write \(whole)\(rest) or \(whole).\(rest)")
        }

        var fraction: Substring = ""
        let decimalMarks: [Character] = decimalMark.map { [$0] } ?? [".", ","]
        if let last = marks.last, decimalMarks.contains(last), !marks.dropLast().contains(last) {
            fraction = groups.removeLast()
            marks.removeLast()
        }
        if let separator = marks.first {
            // Groups of two come before the last in India.
            guard "., '_".contains(separator), separator != decimalMark, marks.allSatisfy({ $0 == separator }),
                startsLikeThousands, groups.last?.count == 3,
                groups.dropFirst().allSatisfy({ (2...3).contains($0.count) })
            else { throw unreadable }
        }
        guard let number = Number("\(sign)\(groups.joined()).\(fraction)") else { throw unreadable }
        self = number
    }
}
