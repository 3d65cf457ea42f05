import Client
import Documents

/// An event laid out for a person.
package enum EventView {
    /// Its time, id and summary.
    package static func line(for event: JSON, clock: LocalTime) -> Line {
        let time = event["time"]?.timestamp.map(clock.text) ?? ""
        let id = "#\(event["id"]?.plainText ?? "")"
        return Line([Span("\(time)  \(id)", .faint), Span(spaces: max(6 - id.count, 2)), summary(of: event)])
    }

    package static func summary(of event: JSON) -> Span {
        Span(event["summary"]?.string ?? "", Style(ofEvent: event["type"]?.string))
    }

    /// All that its summary may leave out: every change, the first data, or the error.
    package static func details(of event: JSON, width: Int?) -> [Line] {
        let indent = 2
        if let changes = event["changes"] {
            return Review(changes: changes.eachElement).lines(width: width, indent: indent)
        }
        guard let content = event["data"] ?? event["error"] else { return [] }
        return Outline.lines(of: content, width: width.map { $0 - indent }).map { line in
            line.spans.isEmpty ? line : Line([Span(spaces: indent)] + line.spans)
        }
    }
}

/// Finds the events that hold some words, in any case and with or without accents.
package struct EventSearch {
    private let words: [String]

    package init(_ text: String) {
        words = text.folded.split(whereSeparator: \.isWhitespace).map(String.init)
    }

    /// It looks in the summary, and in the paths, labels and values of all that the event carries.
    package func finds(_ event: JSON) -> Bool {
        if words.isEmpty { return true }
        var parts = ["summary", "name", "data"].map { event[$0] } + [event["error"]?["message"]]
        for change in (event["changes"] ?? []).eachElement {
            parts += ["path", "label", "record", "old", "new"].map { change[$0] }
        }
        let texts = parts.compactMap(\.self).flatMap(\.scalars).map(\.plainText.folded)
        return words.allSatisfy { word in texts.contains { $0.includes(word) } }
    }
}
