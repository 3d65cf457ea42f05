import Documents
import Timekeeping

/// Reads when a feed polls. It keeps the zones, since each is a file to find and parse.
struct ScheduleReader {
    static let keys = ["every", "cron", "timezone", "long_poll"]

    private var zones: [String: Result<Zone, TimeError>] = [:]
    private lazy var systemZone = Zone.readSystem()

    /// Nil leaves it to the provider.
    mutating func read(_ table: Table) -> Schedule? {
        let every = table["every"]?.duration(atLeast: .milliseconds(100))
        if !table.mentions("cron") { table.refuse("timezone", because: "has no effect without cron") }
        if let longPoll = table["long_poll"] {
            table["every"]?.warn("not used, since a long poll asks again as soon as it has a reply")
            table.refuse("cron", "pages", because: "cannot be combined with long_poll")
            return LongPoll(longPoll).map(Schedule.longPoll)
        }
        guard let cron = table["cron"] else { return every.map(Schedule.every) }
        if table.has("every") { cron.refuseKey("give every or cron, not both") }
        let zone = table["timezone"].flatMap { self.zone($0) } ?? systemZone
        guard let text = cron.token() else { return nil }
        do {
            return .cron(try Cron(parsing: text, zone: zone))
        } catch {
            return cron.refused(error.message)
        }
    }

    private mutating func zone(_ setting: Setting) -> Zone? {
        guard let name = setting.token() else { return nil }
        let result = zones[name] ?? Result { () throws(TimeError) in try Zone(named: name) }
        zones[name] = result
        switch result {
        case .success(let zone): return zone
        case .failure(let error): return setting.refused(error.message)
        }
    }
}

extension LongPoll {
    fileprivate init?(_ setting: Setting) {
        guard let table = setting.table(keys: ["cursor", "param", "add", "wait", "delta"]) else { return nil }
        add = table["add"]?.integer(in: -1_000_000_000...1_000_000_000) ?? add
        wait = table["wait"]?.duration(atLeast: .zero) ?? wait
        delta = table["delta"]?.boolean() ?? delta
        let cursor = table.required("cursor").flatMap(Self.cursor)
        guard let param = table.required("param")?.token(), let cursor else { return nil }
        self.cursor = cursor
        self.param = param
    }

    private static func cursor(_ setting: Setting) -> Cursor? {
        let prefix = "header:"
        guard setting.value.text.trimmed.lowercased().hasPrefix(prefix) else {
            return setting.jsonPath().map(Cursor.path)
        }
        guard let text = setting.token() else { return nil }
        let name = String(text.dropFirst(prefix.count)).trimmed
        return name.isHeaderName ? .header(name) : setting.refused(Setting.headerNameRule)
    }
}
