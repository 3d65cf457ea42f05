import Client
import Display
import Documents

/// The weather now, and its forecast if it has one.
struct WeatherView {
    private let snapshot: Snapshot
    private let data: JSON
    private let forecast: ForecastView?

    init(of snapshot: Snapshot, data: JSON, clock: LocalTime) {
        self.snapshot = snapshot
        self.data = data
        forecast = ForecastView(weather: data, clock: clock)
    }

    /// The weather without its forecast.
    var present: JSON { forecast?.present ?? data }

    /// The temperature, the sky, and the next day in a few words.
    var now: Fragment {
        let outlook = forecast?.outlook ?? ""
        let words = (snapshot.headline ?? "").split(separator: ",", maxSplits: 1).map { String($0).trimmed }
        return """
            <div class="now">\(Asset.sky(data["condition"]?.string, isNight: data["is_day"] == false))\
            <div><p class="big">\(words.first ?? "")</p><p>\(words.dropFirst().first ?? "")</p></div></div>\
            \(if: !outlook.isEmpty, "<p class='faint'>Next 24 hours: \(outlook)</p>")
            """
    }

    /// The first days side by side. Nil with no forecast.
    var briefWeek: Fragment? {
        guard let forecast, !forecast.days.isEmpty else { return nil }
        let days = forecast.days.prefix(5).map { day -> Fragment in
            """
            <li><small>\(forecast.name(of: day))</small>\(Asset.sky(day["condition"]?.string))\
            <span>\(forecast.degrees(day["high"]?.number) ?? "")</span>\
            <small>\(forecast.degrees(day["low"]?.number) ?? "")</small></li>
            """
        }
        return "<ol class='strip'>\(each: days)</ol>"
    }

    /// The next 24 hours, every third. Nil with no forecast.
    var day: Fragment? {
        guard let forecast, !forecast.hours.isEmpty else { return nil }
        let hours = forecast.hours
        let steps = stride(from: 0, to: hours.count, by: 3).map { index -> Fragment in
            let hour = hours[index]
            let time = forecast.timeOfDay(hour.time)
            let isNight = time < "06:00" || time >= "21:00"
            let chance = hour.rainChance ?? 0
            return """
                <li><small>\(time)</small>\(Asset.sky(hour.condition, isNight: isNight))\
                <span>\(forecast.degrees(hour.temperature) ?? "")</span>\
                <small class="wet">\(if: chance > 0, "\(chance.short)%")</small></li>
                """
        }
        return "<ol class='strip hours'>\(each: steps)</ol>"
    }

    /// A row for each day, with a bar for where its temperatures lie among the week's. Nil with no forecast.
    var week: Fragment? {
        guard let forecast, !forecast.days.isEmpty else { return nil }
        let extremes = forecast.days.flatMap { [$0["low"], $0["high"]] }.compactMap { $0?.number?.double }
        let lowest = extremes.min() ?? 0
        let range = max((extremes.max() ?? 0) - lowest, 1)
        func place(_ temperature: JSON?) -> Double {
            4 + 92 * ((temperature?.number?.double ?? lowest) - lowest) / range
        }
        let rows = forecast.days.map { day -> Fragment in
            """
            <li><span>\(forecast.name(of: day))</span>\(Asset.sky(day["condition"]?.string))\
            <small class="wet">\(forecast.rain(day["rain"]) ?? "")</small>\
            <span class="faint">\(forecast.degrees(day["low"]?.number) ?? "")</span>\
            <svg class="range" aria-hidden="true"><line x1="4%" x2="96%" y1="50%" y2="50%"/>\
            <line class="warm" x1="\(place(day["low"]))%" x2="\(place(day["high"]))%" y1="50%" y2="50%"/></svg>\
            <span>\(forecast.degrees(day["high"]?.number) ?? "")</span></li>
            """
        }
        return "<ol class='week'>\(each: rows)</ol>"
    }
}
