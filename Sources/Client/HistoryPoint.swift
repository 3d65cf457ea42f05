import Documents
import Timekeeping

/// A time at which a value in a feed's data became different.
package struct HistoryPoint: Sendable {
    package let time: Timestamp
    /// Nil from when the value was absent.
    package let value: JSON?
    /// Whether the feed started afresh here, so that the points before are of other data.
    package let isBreak: Bool

    package init(time: Timestamp, value: JSON?, isBreak: Bool = false) {
        self.time = time
        self.value = value
        self.isBreak = isBreak
    }

    init?(json: JSON) {
        guard let time = json["time"]?.timestamp else { return nil }
        self.init(time: time, value: json["value"], isBreak: json["break"] == true)
    }

    package var json: JSON {
        JSON(object: ["time": JSON(time.description), "value": value, "break": isBreak ? true : nil])
    }
}

extension [HistoryPoint] {
    /// The points from the last break on, which are all of the same data.
    package var lastSeries: [HistoryPoint] { Array(self[(lastIndex(where: \.isBreak) ?? 0)...]) }
}
