import Client
import Documents
import Timekeeping

/// A weather feed's `forecast`, laid out for a person.
package struct ForecastView {
    package struct Hour {
        package let time: Timestamp
        package let temperature: Number?
        let rain: Number
        /// In percent.
        package let rainChance: Number?
        package let condition: String?
    }

    private static let weekdays = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"]
    private static let rainBars = Array("▁▂▃▄▅▆▇█")
    /// Each hour of the picture is two columns wide, and every third has a label.
    private static let columnsPerHour = 2
    private static let hoursPerLabel = 3
    private static let rangeColumns = 20

    private let forecast: JSON
    /// The weather without its forecast.
    package let present: JSON
    private let clock: LocalTime

    /// Nil unless the weather has a forecast.
    package init?(weather: JSON, clock: LocalTime) {
        guard let forecast = weather["forecast"], forecast.kind == .object else { return nil }
        self.forecast = forecast
        self.clock = clock
        present = JSON(members: weather.members?.filter { $0.name != "forecast" } ?? [])
    }

    /// The present weather, and pictures of the next day and the week.
    package func lines(width: Int?) -> [Line] {
        let title = Line([Span("next 24 hours", .accent), Span(spaces: 2), Span(outlook)])
        let day = outlook.isEmpty ? [] : [title] + dayPicture
        let parts = [Outline.lines(of: present, width: width), day, weekPicture(width)]
        let lines = parts.filter { !$0.isEmpty }.joined(separator: [Line()])
        return lines.map { $0.truncated(to: width ?? .max) }
    }

    /// The same as names and values, a line each.
    package var overview: JSON {
        var members = present.members ?? []
        members.append(("next 24 hours", JSON(outlook)))
        for day in days {
            let words = [range(from: day["low"], to: day["high"]), day["condition"]?.string, rain(day["rain"])]
            members.append((name(of: day), JSON(words.compactMap(\.self).joined(separator: ", "))))
        }
        return JSON(members: members)
    }

    // MARK: The next day

    /// Such as `-3° to 5°, 0.4 mm from 03:00`.
    package var outlook: String {
        let start = forecast["rain_at"]?.timestamp.map { " from \(timeOfDay($0))" } ?? ""
        let dry = forecast["rain_24h"] == nil ? nil : "dry"
        let wetness = rain(forecast["rain_24h"]).map { $0 + start } ?? dry
        let words = [range(from: forecast["low_24h"], to: forecast["high_24h"]), wetness]
        return words.compactMap(\.self).joined(separator: ", ")
    }

    /// Up to 24, an hour apart. A longer step fills each of its hours.
    package var hours: [Hour] {
        let steps = (forecast["hours"]?.elements ?? []).compactMap { step in
            step["time"]?.timestamp.map { (time: $0, values: step) }
        }
        guard let start = steps.first?.time, let end = steps.last?.time else { return [] }
        let times = (0..<24).map { start + .seconds($0 * 3600) }.filter { $0 <= end }
        return times.map { time in
            let step = steps.last { $0.time <= time }?.values
            return Hour(
                time: time, temperature: step?["temperature"]?.number, rain: step?["rain"]?.number ?? 0,
                rainChance: step?["rain_chance"]?.number, condition: step?["condition"]?.string)
        }
    }

    private var dayPicture: [Line] {
        let hours = hours
        if hours.isEmpty { return [] }
        func bars(_ marks: [Character], _ style: Style) -> Line {
            Line(marks.map { String(repeating: $0, count: Self.columnsPerHour) }.joined(), style)
        }
        func labels(_ style: Style, _ text: (Hour) -> String) -> Line {
            let texts = stride(from: 0, to: hours.count, by: Self.hoursPerLabel).map { text(hours[$0]) }
            let columns = Self.columnsPerHour * Self.hoursPerLabel
            let padded = texts.dropLast().map { $0 + Span(spaces: columns - $0.count).text }
            return Line((padded + texts.suffix(1)).joined(), style)
        }

        var heights = sparkline(hours.compactMap(\.temperature))[...]
        let temperatures = hours.map { $0.temperature == nil ? " " : heights.popFirst() ?? " " }
        var lines = [labels(.plain) { degrees($0.temperature) ?? "" }, bars(temperatures, .caution)]
        if hours.contains(where: { $0.rain > 0 }) { lines.append(bars(hours.map(rainBar), .accent)) }
        return lines + [labels(.faint) { timeOfDay($0.time) }]
    }

    /// On a fixed scale, so that a drizzle looks like one. A full bar is 4 mm.
    private func rainBar(of hour: Hour) -> Character {
        guard hour.rain > 0 else { return "·" }
        let halfMillimetres = hour.rain * (isImperial ? 51 : 2)
        let height = halfMillimetres.rounded(places: 0).int ?? .max
        return Self.rainBars[min(max(height, 1), Self.rainBars.count) - 1]
    }

    /// The place's, if the service says what that is, and else the reader's.
    package func timeOfDay(_ time: Timestamp) -> String {
        let offset = forecast["utc_offset"]?.int.map { Duration.seconds(Int32(clamping: $0)) }
        let text = offset.map { LocalTime(zone: .utc).text(time + $0) } ?? clock.text(time)
        return String(text.suffix("00:00:00".count).prefix("00:00".count))
    }

    // MARK: The week

    package var days: [JSON] { forecast["days"]?.elements ?? [] }

    private func weekPicture(_ width: Int?) -> [Line] {
        let extremes = days.flatMap { [$0["low"]?.number, $0["high"]?.number] }.compactMap(\.self)
        let rows = days.map { day in
            [
                Span(name(of: day), .accent),
                Span(degrees(day["low"]?.number) ?? ""),
                Span(rangeBar(of: day, among: extremes), .caution),
                Span(degrees(day["high"]?.number) ?? ""),
                Span(day["condition"]?.string ?? ""),
                Span(rain(day["rain"]) ?? ""),
            ]
        }
        let number = Table.Column("", alignsRight: true)
        let columns = [Table.Column(""), number, Table.Column("", isOptional: true), number, Table.Column(""), number]
        return Table(columns: columns, rows: rows).lines(width: width) { $0 > 0 }
    }

    /// Where the day's temperatures lie among the week's.
    private func rangeBar(of day: JSON, among extremes: [Number]) -> String {
        guard let low = day["low"]?.number, let high = day["high"]?.number,
            let lowest = extremes.min(), let highest = extremes.max()
        else { return "" }
        let first = level(of: low, from: lowest, to: highest, levels: Self.rangeColumns)
        let last = level(of: high, from: lowest, to: highest, levels: Self.rangeColumns)
        return String((0..<Self.rangeColumns).map { $0 >= first && $0 <= last ? "━" : "·" })
    }

    /// Such as `Sat 7`.
    package func name(of day: JSON) -> String {
        let date = day["date"]?.string ?? ""
        guard let midnight = Timestamp(rfc3339: date + "T00:00:00Z") else { return date }
        let civil = Zone.utc.civil(midnight)
        return "\(Self.weekdays[civil.weekday]) \(civil.day)"
    }

    // MARK: Quantities

    private var isImperial: Bool { forecast["units"]?.string == "imperial" }

    package func degrees(_ temperature: Number?) -> String? {
        temperature.map { "\($0.rounded(places: 0))°" }
    }

    private func range(from low: JSON?, to high: JSON?) -> String? {
        guard let low = degrees(low?.number), let high = degrees(high?.number) else { return nil }
        return "\(low) to \(high)"
    }

    /// Nil if it is dry.
    package func rain(_ amount: JSON?) -> String? {
        guard let amount = amount?.number, amount > 0 else { return nil }
        return "\(amount) \(isImperial ? "in" : "mm")"
    }
}
