import Client
import Documents

/// The items of a warnings feed, laid out for a person.
package enum WarningsView {
    /// A paragraph for each warning.
    package static func lines(of warnings: [JSON], width: Int?, clock: LocalTime) -> [Line] {
        let paragraphs = warnings.map { paragraph(for: $0, width: width, clock: clock) }
        return Array(paragraphs.joined(separator: [Line()]))
    }

    /// A row for each warning, without its long texts.
    package static func table(of warnings: [JSON], clock: LocalTime) -> Table {
        let columns = ["LEVEL", "EVENT", "FROM", "UNTIL", "AREA"].map { Table.Column($0, isOptional: $0 == "FROM") }
        let rows = warnings.map { warning in
            let times = ["from", "until"].map { Span(time($0, of: warning, clock: clock) ?? "") }
            return [level(of: warning), Span(warning["event"]?.string ?? "")] + times
                + [Span(warning["area"]?.string ?? "")]
        }
        return Table(columns: columns, rows: rows)
    }

    private static func paragraph(for warning: JSON, width: Int?, clock: LocalTime) -> [Line] {
        let title = Line([Span(warning["event"]?.string ?? "Warning", .bold), Span(spaces: 2), level(of: warning)])
        let period = ["from", "until"].compactMap { name in
            time(name, of: warning, clock: clock).map { "\(name) \($0)" }
        }
        var texts = [Span(period.joined(separator: " "), .accent), Span(warning["area"]?.string ?? "", .faint)]
        texts += ["headline", "description"].map { Span(warning[$0]?.string ?? "") }

        let indent = Span(spaces: 2)
        let pieces = texts.filter { !$0.text.isEmpty }.flatMap { text in
            width.map { text.wrapped(to: $0 - indent.width) } ?? [text]
        }
        return [title] + pieces.map { Line([indent, $0]) }
    }

    private static func level(of warning: JSON) -> Span {
        let level = warning["level"]?.string ?? ""
        switch level {
        case "severe", "extreme": return Span(level, .bad)
        case "moderate": return Span(level, .caution)
        case "unknown": return Span("unknown level", .faint)
        default: return Span(level)
        }
    }

    /// In the reader's zone, to the minute.
    private static func time(_ member: String, of warning: JSON, clock: LocalTime) -> String? {
        warning[member]?.timestamp.map { String(clock.text($0).dropLast(":00".count)) }
    }
}
