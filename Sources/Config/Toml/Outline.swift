/// One pass over a TOML text before toml++ sees it. It finds where a long file can be cut, and stops at two things
/// that toml++ does not survive: some non-ASCII characters outside strings, and keys dotted deep enough to
/// overflow the stack.
struct Outline {
    /// The starts of the lines that open one feed, such as `[feeds.paris]`.
    private(set) var feedHeaders: [(offset: Int, line: Int)] = []

    private static let mostDots = 16
    private let text: [UInt8]
    private var offset = 0
    private var line = 1

    init(_ text: [UInt8]) throws(SyntaxError) {
        self.text = text
        var lineStart = 0
        var dots = 0
        while offset < text.count {
            let byte = text[offset]
            offset += 1
            switch Unicode.Scalar(byte) {
            case "\n":
                (line, lineStart, dots) = (line + 1, offset, 0)
            case "#":
                offset = text[offset...].firstIndex(of: .newline) ?? text.count
            case "\"", "'":
                skipString(openedBy: byte)
            case "=", ",":
                dots = 0
            case ".":
                dots += 1
                if dots > Self.mostDots { throw error("a key with too many dots") }
            case "]" where dots == 1 && text[lineStart...].starts(with: "[feeds.".utf8):
                feedHeaders.append((lineStart, line))
            case "\u{80}"...:
                let scalar = String(decoding: text[(offset - 1)...].prefix(4), as: UTF8.self).unicodeScalars.first
                throw error(scalar?.lookalikeCause ?? "text with characters beyond ASCII needs quotes around it")
            default:
                break
            }
        }
    }

    private func error(_ cause: String) -> SyntaxError {
        SyntaxError(position: Position(of: offset - 1, in: text), cause: cause)
    }

    /// A string that is not closed ends with its line, for toml++ to report.
    private mutating func skipString(openedBy quote: UInt8) {
        let isMultiline = quotes(quote) >= 2
        if isMultiline { offset += 2 }
        var isEscaped = false
        while offset < text.count, isMultiline || text[offset] != .newline {
            let byte = text[offset]
            offset += 1
            if byte == .newline { line += 1 }
            if byte == quote && !isEscaped {
                if !isMultiline { return }
                let more = quotes(quote)
                offset += more
                if more >= 2 { return }
            }
            isEscaped = !isEscaped && byte == UInt8(ascii: "\\") && quote == UInt8(ascii: "\"")
        }
    }

    /// How many of that quote come next. Three close a multi-line string, and two more may be its last characters.
    private func quotes(_ quote: UInt8) -> Int {
        text[offset...].prefix(4).prefix { $0 == quote }.count
    }
}
