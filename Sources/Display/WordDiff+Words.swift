/// What counts as a word, also in text that has no spaces, such as Japanese or minified JSON.
extension WordDiff {
    /// In bytes. A link or a hash is easier to read whole.
    private static let longestASCIIWord = 200
    private static let longestOtherWord = 60
    /// A longer text is split only at spaces, since each word takes memory.
    static let longestFinelySplit = 1 << 20

    static func words(of text: String, finely: Bool) -> [Substring] {
        let runs = text.split(whereSeparator: \.isWhitespace)
        return finely ? runs.flatMap(words(inRun:)) : runs
    }

    /// With one space wherever their text had any.
    static func text(of words: ArraySlice<Substring>) -> String {
        var text = String(words.first ?? "")
        for (previous, word) in zip(words, words.dropFirst()) {
            if previous.endIndex != word.startIndex { text += " " }
            text += word
        }
        return text
    }

    /// In a run that is too long for a word, ASCII letters and digits stay together, and all else stands alone.
    private static func words(inRun run: Substring) -> [Substring] {
        let isASCII = run.utf8.allSatisfy { $0 < 0x80 }
        if run.utf8.count <= (isASCII ? longestASCIIWord : longestOtherWord) { return [run] }
        var words: [Substring] = []
        var rest = run
        while !rest.isEmpty {
            let letters = rest.prefix { $0.isASCII && ($0.isLetter || $0.isNumber) }
            let word = letters.isEmpty ? rest.prefix(1) : letters
            let isEndless = word.utf8.count > longestASCIIWord
            words += isEndless ? word.indices.map { word[$0...$0] } : [word]
            rest = rest[word.endIndex...]
        }
        return words
    }
}
