import Documents

/// A review on a terminal. It reads the same without colour.
extension Review {
    private static let widestPadded = 30

    /// Nothing is cut: what is wider than `width` goes on in the lines below.
    package func lines(width: Int?, indent: Int = 0) -> [Line] {
        records.flatMap { record -> [Line] in
            guard let title = record.title else { return Self.lines(of: record, width: width, indent: indent) }
            var heading = [Span(spaces: indent), record.mark.sign, Span(title, .bold)]
            if let note = record.note { heading += [Span(spaces: 2), Span(note, .caution)] }
            return [Line(heading)] + Self.lines(of: record, width: width, indent: indent + 2)
        }
    }

    private static func lines(of record: Record, width: Int?, indent: Int) -> [Line] {
        func widest(_ texts: [String]) -> Int { texts.map { Span($0).width }.filter { $0 <= widestPadded }.max() ?? 0 }
        let nameWidth = widest(record.rows.map(\.name))
        let oldWidth = widest(
            record.rows.compactMap { if case .values(let old?, _?) = $0.content { old } else { nil } })
        return record.rows.flatMap { row in
            let name = Span(row.name, .accent)
            let gap = Span(spaces: max(nameWidth - name.width, 0) + 2)
            let start = [Span(spaces: indent), row.mark.sign, name, gap]
            return Line(start + row.spans(oldWidth: oldWidth)).wrapped(to: width, indent: indent + nameWidth + 4)
        }
    }
}

extension Review.Mark {
    fileprivate var sign: Span {
        switch self {
        case .changed: Span("~ ", .faint)
        case .added: Span("+ ", .good)
        case .removed: Span("- ", .bad)
        }
    }
}

extension Review.Row {
    fileprivate func spans(oldWidth: Int) -> [Span] {
        var spans: [Span] = []
        switch content {
        case .values(let old?, let new?):
            let before = Span(old, .bad)
            spans = [before, Span(spaces: oldWidth - before.width), Span(" → ", .faint), Span(new, .good)]
        case .values(let old, let new):
            spans = [old.map { Span($0, .bad) }, new.map { Span($0, .good) }].compactMap(\.self)
        case .words(let pieces):
            spans = Array(pieces.map { [$0.span] }.joined(separator: [Span(spaces: 1)]))
        }
        guard let note else { return spans }
        return spans + [Span(spaces: spans.isEmpty ? 0 : 2), Span("(\(note))", .faint)]
    }
}

extension WordDiff.Piece {
    /// As `git diff --word-diff` writes it.
    fileprivate var span: Span {
        switch self {
        case .same(let text): Span(text)
        case .removed(let text): Span("[-\(text)-]", .bad)
        case .added(let text): Span("{+\(text)+}", .good)
        }
    }
}

extension Line {
    /// Broken between words, with each later line indented. A word that is too long for any line sticks out.
    fileprivate func wrapped(to width: Int?, indent: Int) -> [Line] {
        guard let width, spans.reduce(0, { $0 + $1.width }) > width else { return [self] }
        let indent = min(indent, width / 2)
        var lines = [Line()]
        var used = 0
        var owed = 0  // spaces are only written before a word
        for span in spans {
            for (index, text) in span.text.split(separator: " ", omittingEmptySubsequences: false).enumerated() {
                if index > 0 { owed += 1 }
                let word = Span(String(text), span.style)
                if text.isEmpty { continue }
                if used > indent, used + owed + word.width > width {
                    lines.append(Line())
                    used = 0
                    owed = indent
                }
                lines[lines.count - 1].spans += [Span(spaces: owed), word]
                used += owed + word.width
                owed = 0
            }
        }
        return lines
    }
}
