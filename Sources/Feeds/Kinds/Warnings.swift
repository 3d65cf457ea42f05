import Documents
import Timekeeping

extension FeedKind {
    package static let warnings = FeedKind(rawValue: "warnings", hasList: false)
}

/// Services differ in how they are told where, so each provider checks the options that it uses.
package struct WarningsOptions: LocatedOptions {
    package static let kind = FeedKind.warnings

    package var latitude: Number?
    package var longitude: Number?
    package var place: String?
    package var language: String?
    package var country: String?
    /// Codes or names. Nil keeps the whole country.
    package var regions: [String]?

    package init() {}

    package var reporting: Reporting { Reporting(rules: Self.rules, wording: WarningsWording()) }

    private static let rules = DefaultRules()
        .quiet("items[*]['event','headline','from','until','area','description']")
        .list("items") { $0.key = "id" }
}

/// An official warning of dangerous weather. A list of them is the data of every warnings provider.
struct WeatherWarning {
    enum Level: String, CaseIterable, Comparable {
        case unknown
        case minor
        case moderate
        case severe
        case extreme

        /// Reads a `severity` of the Common Alerting Protocol, which has the same words.
        init(severity: JSON?) {
            self = severity?.text.flatMap { Level(rawValue: $0.lowercased()) } ?? .unknown
        }

        var rank: Int { Self.allCases.firstIndex(of: self) ?? 0 }

        static func < (left: Level, right: Level) -> Bool { left.rank < right.rank }
    }

    /// The same through all of the service's updates.
    var id: String
    var event: String?
    var level: Level
    var headline: String?
    var from: Timestamp?
    var until: Timestamp?
    var area: String?
    var description: String?

    func isOver(at now: Timestamp) -> Bool {
        until.map { $0 <= now } ?? false
    }

    /// The gravest come first. The order does not depend on the reply's, so a shuffled reply is the same data.
    static func reading(of warnings: [WeatherWarning], within limit: GrowthLimit) throws(PollError) -> Reading {
        try limit.check(itemCount: warnings.count)
        let sorted = warnings.sorted { first, second in
            first.level == second.level ? first.id < second.id : first.level > second.level
        }
        var items: [JSON] = []
        var size = 0
        for warning in sorted {
            // Many warnings may share one long text.
            let item = warning.json
            size += item.byteCount
            try limit.check(size)
            items.append(item)
        }
        return Reading(data: JSON(object: ["items": JSON(array: items)]))
    }

    private var json: JSON {
        JSON(texts: [
            "id": id,
            "event": event,
            "level": level.rawValue,
            "headline": headline,
            "from": from?.wholeSeconds,
            "until": until?.wholeSeconds,
            "area": area,
            "description": description,
        ])
    }
}
