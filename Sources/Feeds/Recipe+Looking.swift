import Documents
import Timekeeping

/// What a person who looks at a feed's data needs to know from its config.
extension Recipe {
    /// What differs between any two versions, by the feed's keys but with none of its thresholds.
    ///
    /// Quiet values, and items that have left a window, count only with `includingQuiet`.
    package func differences(from old: JSON, to new: JSON, includingQuiet: Bool) throws(PollError) -> [ChangeList] {
        let usual = comparison
        let lists = (usual.defaults.lists + usual.lists).map { list in
            var list = list
            list.minMove = nil
            if includingQuiet { list.window = nil }
            return list
        }
        // A rule that sets nothing is kept, since one that names an index decides how its list is compared.
        let rules = (usual.defaults.rules + usual.rules).map {
            Rule(path: $0.path, quiet: includingQuiet ? nil : $0.quiet)
        }
        var plain = Comparison(lists: lists, rules: rules)
        plain.readsXML = usual.readsXML
        plain.watchedPaths = usual.watchedPaths
        return try plain.compare(previous: old, memory: nil, new: new, at: Timestamp(milliseconds: 0)).events
    }

    /// The levels whose crossing is reported for `value`, which is a part of `data`.
    package func levels(of value: JSON, in data: JSON) -> [Number] {
        let comparison = comparison
        let deciding = options.rules.last { rule in
            guard rule.levels != nil, let covered = try? comparison.values(of: rule.path, in: data) else {
                return false
            }
            return covered.contains { $0.span.contains(value.span.lowerBound) }
        }
        return Set(deciding?.levels ?? []).sorted()
    }

    /// What `value`, which is a part of `data`, is measured in, if the kind of feed says.
    package func unit(of value: JSON, in data: JSON) -> String? {
        func name(in parent: JSON?) -> String? {
            parent?.eachMember.first { $0.value.span == value.span }?.name.plainText
        }
        if provider.kind == .weather {
            let member = name(in: data) ?? name(in: data["forecast"])
            return member.flatMap { options[WeatherOptions.self].units.unit(ofWeather: $0) }
        }
        if provider.kind == .rates, let currency = name(in: data["rates"]), let base = data["base"]?.string {
            return "\(currency) per \(base)"
        }
        let isPrice = name(in: data["prices"]) != nil || name(in: data) == "price"
        return isPrice ? data["currency"]?.string?.line(of: 10) : nil
    }
}

extension Units {
    fileprivate func unit(ofWeather member: String) -> String? {
        switch member {
        case "temperature", "feels_like", "low_24h", "high_24h": self == .metric ? "°C" : "°F"
        case "wind_speed": self == .metric ? "m/s" : "mph"
        case "rain_3h", "rain_24h": self == .metric ? "mm" : "in"
        case "pressure": "hPa"
        case "humidity": "%"
        case "wind_direction": "°"
        default: nil
        }
    }
}
