/// Text with fields for the time at which it is used: `{now}`, `{now:%Y-%m-%d}`, `{now-1d:%F}`.
///
/// Any other brace is text, so that JSON and GraphQL need no escapes.
package struct DatedText: Sendable {
    private var fields: [(textBefore: String, field: Field)] = []
    private var ending = ""

    package var hasFields: Bool { !fields.isEmpty }

    /// All that comes before the first field.
    package var opening: String { fields.first?.textBefore ?? ending }

    package init(parsing text: String) throws(TimeError) {
        var rest = text[...]
        var literal = ""
        while let character = rest.popFirst() {
            guard character == "{", Self.startsField(rest) else {
                literal.append(character)
                continue
            }
            let inside = rest.prefix { $0 != "}" && $0 != "{" }
            rest = rest[inside.endIndex...]
            guard rest.popFirst() == "}" else { throw TimeError("a field that starts with {now has no closing }") }
            fields.append((literal, try Field(afterName: inside.dropFirst("now".count))))
            literal = ""
        }
        ending = literal
    }

    /// `escape` is given the text of each field.
    package func text(at now: Timestamp, in zone: Zone, escape: (String) -> String = { $0 }) -> String {
        fields.map { $0.textBefore + escape($0.field.text(at: now, in: zone)) }.joined() + ending
    }

    private static func startsField(_ text: Substring) -> Bool {
        guard text.hasPrefix("now") else { return false }
        let next = text.dropFirst("now".count).first { $0 != " " }
        return next.map("}:+-".contains) ?? true
    }
}

private struct Field {
    private var shift = Duration.zero
    /// Days and weeks keep the time of day. Else `now-1d` could skip a date on the day after the clocks change.
    private var shiftsByCalendar = false
    private var format = TimeFormat.rfc3339

    /// Reads the `-1d:%F` of `{now-1d:%F}`.
    init(afterName text: Substring) throws(TimeError) {
        let head = text.prefix { $0 != ":" }
        if head.endIndex < text.endIndex { format = try TimeFormat(parsing: text[head.endIndex...].dropFirst()) }
        let written = String(head.filter { $0 != " " })
        guard let sign = written.first else { return }
        let length = try Duration(parsing: String(written.dropFirst()))
        shift = sign == "-" ? .zero - length : length
        let namesDays = written.lowercased().contains { $0 == "d" || $0 == "w" }
        shiftsByCalendar = namesDays && length.milliseconds.isMultiple(of: 86_400_000)
    }

    func text(at now: Timestamp, in zone: Zone) -> String {
        guard shiftsByCalendar else { return format.text(of: now + shift, in: zone) }
        let clock = CivilTime(secondsSince1970: zone.civil(now).secondsSince1970 + shift.milliseconds / 1000)
        return format.text(of: zone.firstMoment(reaching: clock), in: zone)
    }
}
