import Documents

package enum Style: Sendable {
    case plain, bold, faint, good, caution, bad, accent

    fileprivate var ansiCode: Int {
        switch self {
        case .plain: 0
        case .bold: 1
        case .faint: 2
        case .bad: 31
        case .good: 32
        case .caution: 33
        case .accent: 36
        }
    }
}

/// Text in one style. All output for people is made of these, and none can hold a control character.
package struct Span: Equatable, Sendable {
    package let text: String
    package let style: Style

    package init(_ text: String, _ style: Style = .plain) {
        self.text = text.printable
        self.style = style
    }

    package init(spaces count: Int) {
        self.init(String(repeating: " ", count: max(count, 0)))
    }

    package var width: Int { text.displayWidth }

    /// No wider than `limit` columns, and ending in an ellipsis if anything was cut.
    package func truncated(to limit: Int) -> Span {
        guard width > limit else { return self }
        return Span(limit > 0 ? text.prefix(columns: limit - 1) + "…" : "", style)
    }

    /// Broken into pieces no wider than `limit`, between words where possible.
    package func wrapped(to limit: Int) -> [Span] {
        var pieces: [Span] = []
        var rest = text[...]
        while true {
            var piece = rest.prefix(columns: limit)
            if piece.isEmpty { piece = rest.prefix(1) }
            if piece.endIndex == rest.endIndex { return pieces + [Span(String(piece), style)] }
            if let space = rest[...piece.endIndex].lastIndex(of: " "), space > rest.startIndex {
                piece = rest[..<space]
            }
            pieces.append(Span(String(piece), style))
            rest = rest[piece.endIndex...].drop { $0 == " " }
            if rest.isEmpty { return pieces }
        }
    }
}

package struct Line: Equatable, Sendable {
    package var spans: [Span]

    package init(_ spans: [Span] = []) { self.spans = spans }

    package init(_ text: String, _ style: Style = .plain) { spans = [Span(text, style)] }

    package var text: String { spans.map(\.text).joined() }

    /// With the escape codes that colour it on a terminal.
    package var coloured: String {
        spans.map { $0.style == .plain ? $0.text : "\u{1B}[\($0.style.ansiCode)m\($0.text)\u{1B}[0m" }.joined()
    }

    package func truncated(to limit: Int) -> Line {
        var room = limit
        return Line(
            spans.map { span in
                defer { room -= span.width }
                return span.truncated(to: room)
            })
    }
}

extension StringProtocol {
    /// The longest start that fits in `columns`, never splitting a character.
    fileprivate func prefix(columns: Int) -> SubSequence {
        var room = columns
        return prefix { character in
            room -= String(character).displayWidth
            return room >= 0
        }
    }
}
