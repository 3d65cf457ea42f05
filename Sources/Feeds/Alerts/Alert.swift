import Documents

/// A condition on a feed that is told when it starts to hold, and when it ends.
package struct Alert: Sendable {
    package var name: String
    package var when: Documents.Expression
    /// What ends it. By default, `when` turning false.
    package var until: Documents.Expression?
    /// How long `when` must have been true first.
    package var hold: Duration?
    /// How often it is told again while it lasts.
    package var repeatEvery: Duration?
    package var say: Template?

    package init(name: String, when: Documents.Expression) {
        self.name = name
        self.when = when
    }

    var conditions: [Documents.Expression] { until.map { [when, $0] } ?? [when] }

    package var recalls: [Recall] { conditions.flatMap(\.recalls) }

    /// If so, it is judged by the clock and on failed polls too.
    package var usesStaleness: Bool { when.usesStaleness || until?.usesStaleness == true }
}

// The alerts that a name alone stands for.
extension Alert {
    package static let forecastNames = ["frost", "rain"]

    /// `units` is nil for a feed with no forecast.
    package static func readyMade(forecastIn units: Units?, hasHistory: Bool) -> [Alert] {
        var alerts = [Alert("stale", when: "stale()", say: "the data is stale")]
        if let units { alerts += [frost(in: units), rain(in: units, hasHistory: hasHistory)] }
        return alerts.compactMap { $0 }
    }

    /// It lasts until the low is 2 °C clear of freezing, since forecasts waver by a degree from run to run.
    private static func frost(in units: Units) -> Alert? {
        let isMetric = units == .metric
        return Alert(
            "frost", when: "forecast.low_24h <= \(isMetric ? "0" : "32")",
            until: "forecast.low_24h >= \(isMetric ? "2" : "35.6")",
            say: "frost within 24 hours, down to {forecast.low_24h} \(isMetric ? "°C" : "°F")")
    }

    /// A shower can vanish from one run of a forecast and be back in the next. So the alert lasts until the next
    /// three hours have looked dry for two, unless the service sees no rain all day, and next to no chance of any.
    private static func rain(in units: Units, hasHistory: Bool) -> Alert? {
        let staysDry = "forecast.rain_3h == 0 && sum(past(forecast.rain_3h, '2h')) == 0"
        let isDryDay = "forecast.rain_24h == 0"
        let isClear = "\(isDryDay) && max(forecast.hours[:6].rain_chance) < 20"
        let isMetric = units == .metric
        return Alert(
            "rain", when: "forecast.rain_3h >= \(isMetric ? "0.2" : "0.0078")",
            until: hasHistory ? "(\(staysDry)) || (\(isClear))" : isDryDay,
            say: "rain {forecast.rain_when}, {forecast.rain_3h} \(isMetric ? "mm" : "in") within 3 hours")
    }

    private init?(_ name: String, when: String, until: String? = nil, say: String) {
        guard let when = try? Documents.Expression(when, for: .alert) else { return nil }
        self.init(name: name, when: when)
        self.until = until.flatMap { try? Documents.Expression($0, for: .alert) }
        self.say = try? Template(say)
    }
}
