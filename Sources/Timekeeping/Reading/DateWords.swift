import CUTF8Proc
import Glibc

/// What the words in a date mean, in all the languages of `CalendarNames` at once.
enum DateWords {
    struct Meaning {
        /// From 1 for January.
        var months: Set<Int> = []
        /// From 0 for Sunday.
        var weekdays: Set<Int> = []
    }

    /// Words that join the parts of a date and say nothing: "the 4th of March", "4 de marzo a las 10:30".
    static let fillers: Set<String> = [
        "t", "st", "nd", "rd", "th", "the", "of", "at", "a", "as", "alle", "d", "de", "del", "den", "e", "er", "feira",
        "godz", "kl", "klo", "la", "las", "les", "o", "om", "ore", "r", "roku", "um", "v", "ve", "в", "г", "года", "о",
        "р", "року",
    ]

    /// Words for "o'clock".
    static let clockSuffixes: Set<String> = ["uhr", "uur", "hrs", "horas"]

    /// `word` is folded. It may be a name, a usual abbreviation, or any other start of a name from three letters up.
    static func meaning(of word: String) -> Meaning? { meanings[word] }

    /// The text in lower case, without accents, and with plain spaces, dashes and apostrophes.
    static func folded(_ text: String) -> String? {
        if text.utf8.allSatisfy({ $0 < 0x80 }) { return text.lowercased() }
        let options = [UTF8PROC_DECOMPOSE, UTF8PROC_COMPAT, UTF8PROC_CASEFOLD, UTF8PROC_STRIPMARK, UTF8PROC_IGNORE]
        let flags = utf8proc_option_t(options.reduce(0) { $0 | $1.rawValue })
        var mapped: UnsafeMutablePointer<UInt8>?
        defer { free(mapped) }
        let length = utf8proc_map(Array(text.utf8), text.utf8.count, &mapped, flags)
        guard length >= 0 else { return nil }
        let stripped = String(decoding: UnsafeBufferPointer(start: mapped, count: length), as: UTF8.self)
        return String(stripped.map { plainForms[$0] ?? $0 })
    }

    /// For what Unicode does not take apart.
    private static let plainForms: [Character: Character] = [
        "ø": "o", "ł": "l", "ı": "i", "’": "'", "\u{2212}": "-", "\u{2010}": "-", "\u{2013}": "-", "\u{2014}": "-",
    ]

    private static let meanings: [String: Meaning] = {
        var whole: [String: Meaning] = [:]
        var starts: [String: Meaning] = [:]
        func add(_ row: String, as addPosition: (Int, inout Meaning) -> Void) {
            for (position, name) in (folded(row) ?? "").split(separator: " ").enumerated() {
                addPosition(position, &whole[String(name), default: Meaning()])
                for length in stride(from: 3, to: name.count, by: 1) {
                    addPosition(position, &starts[String(name.prefix(length)), default: Meaning()])
                }
            }
        }
        for row in CalendarNames.months { add(row) { position, meaning in meaning.months.insert(position + 1) } }
        for row in CalendarNames.weekdays { add(row) { position, meaning in meaning.weekdays.insert(position) } }
        // The Czech "červen" is June, though it also begins "červenec".
        return whole.merging(starts) { wholeName, _ in wholeName }
    }()
}
