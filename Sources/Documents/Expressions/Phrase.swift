/// A word, or several in a row, that `mentions` looks for. Case, accents and the kind of space do not count.
struct Phrase: Sendable {
    /// A text in the form that phrases are looked for in.
    struct Text {
        fileprivate let string: String
        fileprivate let bytes: [UInt8]

        init(_ text: String) {
            let words = text.folded.unicodeScalars.split { $0.isSpace }
            var joined = String.UnicodeScalarView()
            for word in words {
                if !joined.isEmpty { joined.append(" ") }
                joined.append(contentsOf: word)
            }
            string = String(joined)
            bytes = Array(string.utf8)
        }

        /// Whether a cut before the byte at `offset` would go through a word.
        fileprivate func isInsideWord(at offset: Int) -> Bool {
            let scalars = string.unicodeScalars
            let index = string.utf8.index(string.startIndex, offsetBy: offset)
            guard let before = scalars[..<index].last, let after = scalars[index...].first else { return false }
            return before.joinsNeighbours && after.joinsNeighbours
        }
    }

    private let words: String

    /// Nil if it is blank.
    init?(_ text: String) {
        words = Text(text).string
        if words.isEmpty { return nil }
    }

    func occurs(in text: Text, spending spend: (Int) throws(DocumentError) -> Void) throws(DocumentError) -> Bool {
        let length = words.utf8.count
        var from = 0
        while let start = text.bytes.firstOffset(of: words, from: from) {
            if !text.isInsideWord(at: start) && !text.isInsideWord(at: start + length) { return true }
            try spend(1 + length / 16)
            from = start + 1
        }
        return false
    }
}

extension Unicode.Scalar {
    /// A letter, a digit, or a mark on one.
    var isPartOfWord: Bool {
        if isASCII { return UInt8(value).isLetter || UInt8(value).isDigit }
        switch properties.generalCategory {
        case .decimalNumber, .nonspacingMark, .spacingMark: return true
        default: return properties.isAlphabetic
        }
    }

    fileprivate var isSpace: Bool { isASCII ? UInt8(value).isSpace : properties.isWhitespace }

    /// Chinese, Japanese, Thai, Lao, Burmese and Khmer put no space between words, so a word may end anywhere.
    fileprivate var joinsNeighbours: Bool {
        switch value {
        case 0x0E00...0x0EFF, 0x1000...0x109F, 0x1780...0x17FF, 0x3040...0x30FF: false
        default: isPartOfWord && (isASCII || !properties.isIdeographic)
        }
    }
}
