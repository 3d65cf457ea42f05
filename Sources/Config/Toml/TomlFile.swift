import Documents

/// A TOML file, parsed as far as its syntax errors allow.
struct TomlFile {
    /// Root tables that together hold the file. None if it could not be parsed.
    private(set) var roots: [TomlValue] = []
    private(set) var errors: [SyntaxError] = []

    /// Stands in for a value with a syntax error. No key takes a date, so its line tells it from a real one.
    private static let placeholder = "0001-01-01"
    private static let pieceSize = 64 << 10
    /// Each error costs a parse of the whole file, so looking for more ends after this many bytes.
    private static let recoveryAllowance = 4 << 20

    init(_ bytes: [UInt8]) {
        do {
            let text = SavedText.withPlainLines(try SavedText.decode(bytes))
            if let pieces = Self.parseInPieces(text) { roots = pieces } else { parseWhole(text) }
        } catch {
            errors = [error]
        }
    }

    /// toml++'s tree is twenty times the size of its text, and it takes quadratic time over many `[[arrays]]`.
    /// So a long file is cut between feeds. Nil if the pieces might mean something other than the whole.
    private static func parseInPieces(_ text: [UInt8]) -> [TomlValue]? {
        guard text.count > pieceSize, let outline = try? Outline(text) else { return nil }
        var roots: [TomlValue] = []
        var start = (offset: 0, line: 1)
        for end in outline.feedHeaders + [(text.count, 0)]
        where end.offset - start.offset >= pieceSize || end.offset == text.count {
            guard let root = try? TomlValue.parse(text[start.offset..<end.offset], firstLine: start.line) else {
                return nil
            }
            roots.append(root)
            start = end
        }
        var seen: [String: Set<String>] = [:]
        for section in roots.flatMap(\.children) {
            for member in section.children where !seen[section.key, default: []].insert(member.key).inserted {
                return nil
            }
        }
        return roots
    }

    /// toml++ stops at the first error. To find the rest, the line is patched and the file parsed again.
    private mutating func parseWhole(_ original: [UInt8]) {
        var text = original
        for _ in 0...min(Self.recoveryAllowance / (text.count + 1), 200) {
            do {
                _ = try Outline(text)
                roots = [try TomlValue.parse(text[...], firstLine: 1)]
                return
            } catch {
                let range = Self.range(ofLine: error.position.line, in: text)
                let line = String(decoding: text[range], as: UTF8.self)
                if errors.contains(where: { $0.position.line == error.position.line }) {
                    // The key is at fault, not the value: it is there twice, say.
                    guard line.hasSuffix(Self.placeholder), error.cause.includes("cannot redefine") else { return }
                    text.removeSubrange(range)
                    continue
                }
                errors.append(error.explained(by: line))
                guard let patched = Self.patch(line) else { return }
                text.replaceSubrange(range, with: patched.utf8)
            }
        }
    }

    /// Only a line that is a whole `key = value` can be patched without making up errors in the lines after it.
    private static func patch(_ line: String) -> String? {
        guard let equals = line.firstIndex(of: "="), !line.includes("\"\"\""), !line.includes("'''"),
            line.count(where: "[{".contains) == line.count(where: "]}".contains)
        else { return nil }
        let key = line[..<equals].filter { !$0.isWhitespace }
        guard !key.isEmpty, key.utf8.allSatisfy(\.isNameByte) else { return nil }
        return "\(key) = \(placeholder)"
    }

    private static func range(ofLine line: Int, in text: [UInt8]) -> Range<Int> {
        var rest = text[...]
        for _ in 1..<max(line, 1) { rest = rest.drop { $0 != .newline }.dropFirst() }
        return rest.prefix { $0 != .newline }.indices
    }
}

extension UInt8 {
    /// Whether it may be in a bare dotted key, and so in the name of a feed, a budget or a sink.
    var isNameByte: Bool {
        switch Unicode.Scalar(self) {
        case "a"..."z", "A"..."Z", "0"..."9", "_", "-", ".": true
        default: false
        }
    }
}
