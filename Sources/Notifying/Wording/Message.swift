import Documents

/// What a person is told, in no service's markup. All its text is plain.
struct Message: Sendable {
    struct Line: Sendable {
        var text: String
        var link: Link?
        /// Where there is no room for all, the lines of the highest rank are left out first.
        var rank = 0
    }

    enum Tone: Sendable {
        case plain
        case alert
        /// A feed is failing.
        case trouble
        /// An alert or an outage has ended.
        case relief
    }

    var title: String
    /// One line that can stand alone, as in an inbox.
    var subject: String
    var lines: [Line]
    /// How many more lines there would have been.
    var omittedLines = 0
    var link: Link?
    var picture: Link?
    var tone = Tone.plain

    /// Its link, unless a line gives that already.
    var separateLink: Link? { lines.contains { $0.link == link } ? nil : link }

    var hasLinks: Bool { link != nil || picture != nil || lines.contains { $0.link != nil } }

    /// With no picture, and its links as mere text.
    var withoutLinks: Message {
        var bare = self
        bare.lines =
            lines.map { Line(text: $0.plainText, rank: $0.rank) } + (separateLink.map { [Line(text: $0.text)] } ?? [])
        bare.link = nil
        bare.picture = nil
        return bare
    }

    /// All its lines, each with its link.
    var plainText: String { Layout(limit: .max, render: \.plainText).text(of: self) }
}

extension Message.Line {
    var plainText: String { link.map { "\(text)\n\($0.text)" } ?? text }
}

extension String {
    /// At most so many Unicode scalars, ending in an ellipsis if anything was cut.
    func shortened(to limit: Int) -> String {
        guard utf8.count > limit, !unicodeScalars.dropFirst(limit).isEmpty else { return self }
        return String(unicodeScalars.prefix(Swift.max(limit - 1, 0))).trimmed + "…"
    }
}

extension [String] {
    /// Such as `a, b, c and 12 more`, where there are `total` in all.
    func listed(atMost most: Int, of total: Int) -> String {
        let named = prefix(most)
        return named.joined(separator: ", ") + (total > named.count ? " and \(total - named.count) more" : "")
    }
}
