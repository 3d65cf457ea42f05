import Timekeeping

/// When a sink sends. With nothing set, that is at once.
package struct Timetable: Sendable {
    package private(set) var batch: Duration?
    package private(set) var digest: Cron?
    package private(set) var quietHours: DailyHours?
    /// The given one, or else the system's.
    package private(set) var zone = Zone.utc

    /// These hold what was written until the zone is known.
    private var digestText: String?
    private var quietText: String?
    private var givenZone: Zone?

    package init() {}

    package var isImmediate: Bool { batch == nil && digest == nil && quietHours == nil }
}

extension Timetable: Equatable {
    package static func == (a: Timetable, b: Timetable) -> Bool {
        a.batch == b.batch && a.digestText == b.digestText && a.quietText == b.quietText && a.zone.name == b.zone.name
    }
}

extension Timetable: KeyedTable {
    static let defaults = Timetable()
    static let keys = declare([
        Key("batch", \.batch, .duration, help: "What comes within this time of an event goes with it, as one message"),
        Key(
            "digest", \.digestText, .token,
            help: """
                Times as in `cron`, such as `"0 7 * * *"`. The only messages are then these: each feed's headline, and \
                what has happened since the last
                """),
        Key(
            "quiet_hours", \.quietText, .token,
            help: "Hours such as `\"22:00-07:00\"`, in which nothing is sent. What waited goes as one message"),
        Key(
            "timezone", \.givenZone, .zone, default: "The system's, or `TZ`",
            help: "The zone of `digest`, `quiet_hours` and the times in a gathered message"),
    ])

    mutating func finish(reading table: Table) {
        zone = givenZone ?? table.setting.source.context.systemZone
        if !["batch", "digest", "quiet_hours"].contains(where: table.mentions) {
            table.refuse("timezone", because: "has no effect without batch, digest or quiet_hours")
        }
        if table.has("digest") { table.refuse("batch", because: "give batch or digest, not both") }
        do {
            if let digestText { digest = try Cron(parsing: digestText, zone: zone) }
        } catch {
            table["digest"]?.refuse(error.message)
        }
        do {
            if let quietText { quietHours = try DailyHours(parsing: quietText, zone: zone) }
        } catch {
            table["quiet_hours"]?.refuse(error.message)
        }
    }
}
