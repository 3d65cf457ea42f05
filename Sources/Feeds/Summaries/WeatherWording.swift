import Documents

struct WeatherWording: Wording {
    let units: Units

    /// The members of the data, the most telling first.
    private var members: [(name: String, words: String, unit: String)] {
        let degrees = units == .metric ? " °C" : " °F"
        let speed = units == .metric ? " m/s" : " mph"
        return [
            ("condition", "condition", ""),
            ("temperature", "temperature", degrees),
            ("wind_speed", "wind", speed),
            ("feels_like", "feels like", degrees),
            ("pressure", "pressure", " hPa"),
            ("humidity", "humidity", "%"),
            ("wind_direction", "wind direction", "°"),
        ]
    }

    func headline(of data: JSON) -> String {
        let main = readings(["temperature", "condition"], in: data)
        return main.isEmpty ? PlainWording().headline(of: data) : main.joined(separator: ", ")
    }

    func introduction(to data: JSON) -> String {
        let all = readings(["temperature", "condition", "wind_speed", "humidity"], in: data)
        return all.isEmpty ? headline(of: data) : all.joined(separator: ", ")
    }

    func weight(of change: Change) -> Double {
        -Double(members.firstIndex { "/" + $0.name == change.path } ?? members.count)
    }

    func phrase(for change: Change, in data: JSON) -> String {
        if change.path == "/condition", let condition = change.new?.string { return Self.words(for: condition) }
        if change.path == "/is_day", let isDay = change.new?.bool { return isDay ? "day" : "night" }
        guard let member = members.first(where: { "/" + $0.name == change.path }) else { return change.plainPhrase }
        return change.phrase(subject: member.words, unit: member.unit)
    }

    private func readings(_ names: [String], in data: JSON) -> [String] {
        names.compactMap { name in
            guard let value = data[name], let member = members.first(where: { $0.name == name }) else { return nil }
            return switch name {
            case "condition": Self.words(for: value.plainText)
            case "temperature": value.brief + member.unit
            default: "\(member.words) \(value.brief)\(member.unit)"
            }
        }
    }

    private static func words(for condition: String) -> String {
        switch Weather.Condition(rawValue: condition) {
        case .partlyCloudy: "partly cloudy"
        case .other: "other conditions"
        default: condition
        }
    }
}
