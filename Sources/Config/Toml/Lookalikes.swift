extension Unicode.Scalar {
    var isSmartQuote: Bool {
        (0x2018...0x201F).contains(value) || self == "«" || self == "»" || self == "″" || self == "′"
    }

    /// Such as `U+00A0`.
    var codePoint: String {
        let digits = String(value, radix: 16, uppercase: true)
        return "U+" + String(repeating: "0", count: Swift.max(4 - digits.count, 0)) + digits
    }

    /// What to say of a character that cannot be seen, or told from a space. The joiners, which some scripts need,
    /// are not among them.
    var invisibleCause: String? {
        switch value {
        case 0x08, 0x09, 0x0A, 0x0C, 0x0D:
            "a line break or tab (\(codePoint)) does not belong here; in double quotes a backslash starts an escape"
        case 0..<0x20, 0x7F..<0xA0: "a control character (\(codePoint)) does not belong here"
        case 0xA0, 0x2007, 0x202F: "a non-breaking space (\(codePoint)): retype it as a plain space, or remove it"
        case 0x2000...0x200A, 0x2028, 0x2029: "an unusual space (\(codePoint)): retype it as a plain one, or remove it"
        case 0xAD, 0x200B, 0x200E, 0x200F, 0x202A...0x202E, 0x2060, 0x2066...0x2069, 0xFEFF:
            "an invisible character (\(codePoint)): remove it"
        default: nil
        }
    }

    /// What to say of a character that a word processor or an input method puts in place of a plain one.
    var lookalikeCause: String? {
        if isSmartQuote { return "a smart quote (\(self)): retype it as a straight one" }
        if (0x2010...0x2015).contains(value) || self == "−" { return "a typographic dash (\(self)): retype it as -" }
        if (0xFF01...0xFF5E).contains(value) { return "a full-width character (\(self)): retype it in ASCII" }
        return invisibleCause
    }
}

extension String {
    /// What there is to say of the first character that is at fault. Printable ASCII never is.
    func firstCause(_ cause: (Unicode.Scalar) -> String?) -> String? {
        if utf8.allSatisfy({ $0 >= 0x20 && $0 < 0x7F }) { return nil }
        return unicodeScalars.first { cause($0) != nil }.flatMap(cause)
    }
}
