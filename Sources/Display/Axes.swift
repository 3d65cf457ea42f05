import Documents
import Timekeeping

/// The upright axis of a picture, with ticks at round numbers. It is exact, so tiny steps of huge numbers show.
struct ValueAxis {
    /// Rising, and at least two. The first and the last are the ends of the axis.
    let ticks: [Number]

    /// `lowest` is below `highest`. `isWhole` keeps the ticks to whole numbers.
    init(from lowest: Number, to highest: Number, isWhole: Bool) {
        let rough = (highest - lowest).divided(by: 4, significantDigits: 3) ?? 1
        guard let step = Self.roundStep(near: isWhole ? max(rough, 1) : rough),
            let count = lowest.divided(by: step, places: 0)
        else {
            ticks = [lowest, highest]
            return
        }
        var tick = count * step > lowest ? (count - 1) * step : count * step
        var ticks = [tick]
        while tick < highest {
            tick = tick + step
            ticks.append(tick)
        }
        self.ticks = ticks
    }

    private static func roundStep(near size: Number) -> Number? {
        let steps = [1, 2, 5, 10].compactMap { Number("\($0)e\(size.power)") }
        // A step that is a little too small is better than one that is twice too large.
        return steps.first { $0 * 13 >= size * 10 }
    }

    /// From 0 at the lowest tick to 1 at the highest.
    func share(of value: Number) -> Double {
        let lowest = ticks[0]
        return (value - lowest).divided(by: ticks[ticks.count - 1] - lowest, places: 4)?.double ?? 0
    }

    /// All in one form, and no two alike.
    var labels: [String] {
        let places = ticks.map { $0.description.drop { $0 != "." }.dropFirst().count }.max() ?? 0
        let plain = ticks.map { $0.fixed(places: places) }
        if plain.allSatisfy({ $0.count <= 12 }) { return plain }
        let withExponents = ticks.map(\.withExponent)
        if withExponents.allSatisfy({ $0.count <= 12 }) { return withExponents }
        if plain.allSatisfy({ $0.count <= 20 }) { return plain }
        // They differ only in digits that there is no room for, so the others are counted from the lowest.
        return [ticks[0].short] + ticks.dropFirst().map { "+" + ($0 - ticks[0]).short }
    }
}

/// Ticks at round times of the reader's clock.
extension LocalTime {
    private static let monthNames = [
        "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
    ]
    private static let day: Int64 = 86_400
    private static let stepSeconds: [Int64] = [
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, day, 2 * day, 7 * day,
        14 * day,
    ]

    func ticks(from start: Timestamp, to end: Timestamp, atMost count: Int) -> [(time: Timestamp, label: String)] {
        let least = (end - start).milliseconds / 1000 / Int64(count) + 1
        let step = Self.stepSeconds.first { $0 >= least }
        let ticks =
            step.map { evenTicks(from: start, step: $0, count: count + 2) }
            ?? monthTicks(from: start, least: least, count: count + 2)
        return ticks.filter { $0.time >= start && $0.time <= end }
    }

    private func evenTicks(from start: Timestamp, step: Int64, count: Int) -> [(time: Timestamp, label: String)] {
        // Counted on the face of the clock, so that days start at midnight whatever the offset.
        let face = Zone.utc.firstMoment(reaching: zone.civil(start)).milliseconds / 1000
        return (0..<Int64(count)).map { index in
            let civil = Zone.utc.civil(Timestamp(milliseconds: (face / step + index) * step * 1000))
            let time = zone.firstMoment(reaching: civil)
            let timeOfDay = String(text(time).suffix("00:00:00".count))
            if timeOfDay == "00:00:00" { return (time, "\(Self.monthNames[civil.month - 1]) \(civil.day)") }
            return (time, step < 60 ? timeOfDay : String(timeOfDay.prefix("00:00".count)))
        }
    }

    private func monthTicks(from start: Timestamp, least: Int64, count: Int) -> [(time: Timestamp, label: String)] {
        let wanted = Int(least / (30 * Self.day)) + 1
        let step = [1, 2, 3, 6].first { $0 >= wanted } ?? (wanted + 11) / 12 * 12
        let first = zone.civil(start)
        let firstStep = max(first.year * 12 + first.month - 1, 0) / step
        return (0..<count).map { index in
            let months = (firstStep + index) * step
            var civil = Zone.utc.civil(Timestamp(milliseconds: 0))
            civil.year = months / 12
            civil.month = months % 12 + 1
            return (
                zone.firstMoment(reaching: civil), civil.month == 1 ? "\(civil.year)" : Self.monthNames[months % 12]
            )
        }
    }
}
