import CJSONIndex
import CUTF8Proc

extension String {
    /// Without case, accents or compatibility forms, for searching: "Beyoncé" and "BEYONCE" fold alike.
    package var folded: String {
        if utf8.allSatisfy({ $0 < 0x80 }) { return lowercased() }
        let flags = [UTF8PROC_DECOMPOSE, UTF8PROC_COMPAT, UTF8PROC_CASEFOLD, UTF8PROC_IGNORE]
        let options = utf8proc_option_t(flags.reduce(0) { $0 | $1.rawValue })
        var parts = [Int32](repeating: 0, count: 32)  // the longest decomposition has 18
        var result = UnicodeScalarView()
        for scalar in unicodeScalars {
            let count = utf8proc_decompose_char(Int32(scalar.value), &parts, parts.count, options, nil)
            for part in parts.prefix(Swift.max(count, 0)) {
                guard let plain = Unicode.Scalar(UInt32(part)), !plain.isAccent else { continue }
                result.append(contentsOf: (Self.plainLetters[plain] ?? String(plain)).unicodeScalars)
            }
        }
        return String(result)
    }

    /// What people type for the letters and marks that Unicode does not decompose.
    private static let plainLetters: [Unicode.Scalar: String] = [
        "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'", "‘": "'",
    ]

    /// Safe for a terminal or a log: each run of line breaks and tabs becomes a space,
    /// and other controls, those that reorder text included, are dropped.
    package var printable: String {
        if isPlainASCII { return self }
        if !unicodeScalars.contains(where: { $0.breaksLine || $0.isControl }) { return self }
        var result = UnicodeScalarView()
        var followsBreak = false
        for scalar in unicodeScalars {
            if scalar.breaksLine {
                if !followsBreak { result.append(" ") }
                followsBreak = true
            } else if !scalar.isControl {
                result.append(scalar)
                followsBreak = false
            }
        }
        return String(result)
    }

    /// How many terminal columns it fills.
    package var displayWidth: Int {
        if isPlainASCII { return utf8.count }
        return reduce(0) { $0 + $1.displayWidth }
    }

    private var isPlainASCII: Bool {
        var text = self
        return text.withUTF8 { $0.allSatisfy { $0 >= 0x20 && $0 < 0x7F } }
    }

    /// Without white space at either end.
    package var trimmed: String {
        let scalars = unicodeScalars
        guard let first = scalars.firstIndex(where: { !$0.isBlank }),
            let last = scalars.lastIndex(where: { !$0.isBlank })
        else { return "" }
        return String(scalars[first...last])
    }

    /// Whether the bytes of `part` occur in it. Every string includes the empty one.
    package func includes(_ part: String) -> Bool {
        var text = self
        return text.withUTF8 { find_bytes($0.baseAddress, $0.count, part, part.utf8.count) >= 0 }
    }

    /// The candidate that this is most likely a slip for, if any is close.
    package func nearest(in candidates: some Sequence<String>) -> String? {
        let typed = Array(folded.unicodeScalars)
        guard !typed.isEmpty, typed.count <= 200 else { return nil }
        let tolerance = Swift.max(1, (typed.count + 1) / 3)
        var best: (candidate: String, distance: Int)?
        for candidate in candidates {
            let known = Array(candidate.folded.unicodeScalars)
            var distance = abs(known.count - typed.count) <= tolerance ? editDistance(typed, known) : .max
            if distance > tolerance {
                let isShortened = typed.count >= 3 && known.starts(with: typed)
                let isExtended = known.count >= 3 && typed.starts(with: known)
                guard isShortened || isExtended else { continue }
                distance = tolerance + abs(known.count - typed.count)
            }
            if distance < best?.distance ?? .max { best = (candidate, distance) }
        }
        return best?.candidate
    }
}

extension Unicode.Scalar {
    /// A combining diacritic. Other marks, such as Indic vowel signs, are part of a word's spelling.
    fileprivate var isAccent: Bool { (0x300...0x36F).contains(value) || (0x1DC0...0x1DFF).contains(value) }

    fileprivate var isBlank: Bool { (value <= 0x20 || value >= 0x7F) && properties.isWhitespace }
}

extension Character {
    fileprivate var displayWidth: Int {
        guard let first = unicodeScalars.first else { return 0 }
        // However many scalars make up an emoji, it is drawn as one.
        let asksForEmoji = unicodeScalars.contains("\u{FE0F}") && first.properties.isEmoji
        if asksForEmoji || first.properties.isEmojiPresentation { return 2 }
        let isHangulTail = { (scalar: Unicode.Scalar) in (0x1160...0x11FF).contains(scalar.value) }
        return unicodeScalars.reduce(0) { $0 + (isHangulTail($1) ? 0 : Int(utf8proc_charwidth(Int32($1.value)))) }
    }
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn one into the other.
private func editDistance(_ a: [Unicode.Scalar], _ b: [Unicode.Scalar]) -> Int {
    var older: [Int] = []
    var previous = Array(0...b.count)
    for i in a.indices {
        var row = [i + 1]
        for j in b.indices {
            var cost = min(previous[j + 1] + 1, row[j] + 1, previous[j] + (a[i] == b[j] ? 0 : 1))
            if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { cost = min(cost, older[j - 1] + 1) }
            row.append(cost)
        }
        older = previous
        previous = row
    }
    return previous[b.count]
}

extension Unicode.Scalar {
    fileprivate var breaksLine: Bool {
        switch value {
        case 0x09...0x0D, 0x85, 0x2028, 0x2029: true
        default: false
        }
    }

    /// C0 and C1 controls, and those that change the direction of text.
    fileprivate var isControl: Bool {
        switch value {
        case 0..<0x20, 0x7F...0x9F, 0x61C, 0x200E, 0x200F, 0x202A...0x202E, 0x2066...0x2069: true
        default: false
        }
    }
}
