import CRE2

/// An I-Regexp (RFC 9485), run by RE2, which never backtracks.
/// Sendable because RE2 lets any number of threads match with one compiled pattern.
final class RegularExpression: @unchecked Sendable {
    private static let maxLength = 4_096
    private static let maxMemory = 2 << 20

    private let compiled: OpaquePointer
    private let width: Int
    /// In the units of `PathEvaluator`.
    let costOfCompiling: Int

    /// Nil unless `pattern` is a string that holds a valid expression.
    static func compile(_ pattern: JSON) throws(DocumentError) -> RegularExpression? {
        let tooComplex = DocumentError(.limit, "a regular expression is too large or complex")
        guard pattern.byteCount <= maxLength else { throw tooComplex }
        guard let source = pattern.string, let translation = PatternTranslation(source) else { return nil }
        guard let compiled = cre2_compile(translation.output, maxMemory) else { throw tooComplex }
        return RegularExpression(compiled, from: translation)
    }

    private init(_ compiled: OpaquePointer, from translation: PatternTranslation) {
        self.compiled = compiled
        width = translation.width
        // Each Unicode category is hundreds of ranges.
        costOfCompiling =
            300 + 10 * translation.output.utf8.count + width * (translation.categories > 0 ? 5_000 : 20)
            + 5_000 * translation.categories
    }

    deinit { cre2_destroy(compiled) }

    /// At worst, every place in the pattern is tried at every byte.
    func worstCost(ofMatching length: Int) -> Int { length * (width + 1) / 2 }

    func matches(_ string: JSON, wholly: Bool) -> Bool {
        string.withContents { cre2_matches(compiled, $0.baseAddress, $0.count, wholly) }
    }
}

/// An I-Regexp, checked and rewritten in RE2's syntax.
private struct PatternTranslation {
    private static let maxCount = 1 << 20
    /// Each general category's first letter, and the second letters that may follow it.
    private static let subcategories: [Unicode.Scalar: String] = [
        "L": "lmotu", "M": "cen", "N": "dlo", "P": "cdefios", "Z": "lps", "S": "ckmo", "C": "cfno",
    ]

    private(set) var output = ""
    private(set) var categories = 0
    /// How many characters and classes there are once counted repeats are written out, for each open group.
    private var widths = [0]
    private var rest: ArraySlice<Unicode.Scalar>

    var width: Int { min(widths[0], Self.maxCount) }

    init?(_ pattern: String) {
        rest = Array(pattern.unicodeScalars)[...]
        while !rest.isEmpty {
            if accept("(") {
                output += "("
                widths.append(0)
            } else if accept("|") {
                output += "|"
            } else {
                guard let width = atom(), let times = quantifier() else { return nil }
                widths[widths.count - 1] += min(width, Self.maxCount) * times
            }
        }
        guard widths.count == 1 else { return nil }
    }

    private mutating func accept(_ text: String) -> Bool {
        guard rest.starts(with: text.unicodeScalars) else { return false }
        rest.removeFirst(text.unicodeScalars.count)
        return true
    }

    /// Returns its width.
    private mutating func atom() -> Int? {
        if accept(")") {
            output += ")"
            return widths.count > 1 ? widths.removeLast() : nil
        }
        if accept("[") { return characterClass() ? 1 : nil }
        if accept(".") {
            output += "[^\\n\\r]"
        } else if accept("^") {
            output += "(^)"  // anchors, as the compliance suite and most people read them
        } else if accept("$") {
            output += "($)"
        } else if accept("\\p{Cn}") {
            categories += 7
            output += "[^\(Self.assigned)]"
        } else if let category = category() {
            output += "[\(category)]"
        } else {
            guard let scalar = character(except: "*+?{}]") else { return nil }
            output += Self.literal(scalar)
        }
        return 1
    }

    /// Returns how many copies of the atom it takes.
    private mutating func quantifier() -> Int? {
        if let symbol = ["*", "+", "?"].first(where: { accept($0) }) {
            output += symbol
            return 1
        }
        guard accept("{") else { return 1 }
        guard let least = count() else { return nil }
        let most = accept(",") ? count() : least
        guard accept("}"), most ?? least >= least else { return nil }
        output += "{\(least),\(most.map(String.init) ?? "")}"
        return max(most ?? least, 1)
    }

    private mutating func count() -> Int? {
        let digits = rest.prefix { ("0"..."9").contains($0) }
        rest.removeFirst(digits.count)
        return digits.isEmpty ? nil : digits.reduce(0) { min($0 * 10 + Int($1.value - 0x30), Self.maxCount) }
    }

    private mutating func characterClass() -> Bool {
        output += accept("^") ? "[^" : "["
        var isFirst = true
        while isFirst || !accept("]") {
            if (isFirst || rest.starts(with: ["-", "]"])) && accept("-") {
                output += Self.literal("-")
            } else if let category = category() {
                output += category
            } else {
                guard let low = character(except: "-[]") else { return false }
                output += Self.literal(low)
                if !rest.starts(with: ["-", "]"]), accept("-") {
                    guard let high = character(except: "-[]"), high >= low else { return false }
                    output += "-" + Self.literal(high)
                }
            }
            isFirst = false
        }
        output += "]"
        return true
    }

    /// `\p{…}` or `\P{…}`, as it would stand within a class. RE2 has no name for the unassigned scalars, Cn.
    private mutating func category() -> String? {
        guard rest.starts(with: ["\\", "p", "{"]) || rest.starts(with: ["\\", "P", "{"]) else { return nil }
        let name = rest.dropFirst(3).prefix(3).prefix { $0 != "}" }
        guard name.count <= 2, rest.count > 3 + name.count,
            let letters = name.first.flatMap({ Self.subcategories[$0] }),
            name.dropFirst().allSatisfy(letters.unicodeScalars.contains)
        else { return nil }
        let whole = String(String.UnicodeScalarView(rest.prefix(4 + name.count)))
        rest.removeFirst(4 + name.count)
        categories += 1
        return whole == "\\P{Cn}" ? Self.assigned : whole
    }

    private mutating func character(except special: String) -> Unicode.Scalar? {
        guard let scalar = rest.popFirst(), !special.unicodeScalars.contains(scalar) else { return nil }
        guard scalar == "\\" else { return scalar }
        guard let escaped = rest.popFirst() else { return nil }
        switch escaped {
        case "n": return "\n"
        case "r": return "\r"
        case "t": return "\t"
        default: return "()*+-.?[\\]^{|}".unicodeScalars.contains(escaped) ? escaped : nil
        }
    }

    private static let assigned = "\\pL\\pM\\pN\\pP\\pZ\\pS\\pC"

    private static func literal(_ scalar: Unicode.Scalar) -> String { "\\x{\(String(scalar.value, radix: 16))}" }
}
