import Feeds
import Timekeeping

package enum Schedule: Sendable {
    case every(Duration)
    indirect case cron(Cron)
    indirect case longPoll(LongPoll)
    /// No timer: a derived feed is read when one of its inputs has new data.
    case onInput
}

/// What to make of a reply that says how long it stays fresh, and how to ask whether it has changed.
package enum CachePolicy: String, CaseIterable, Sendable {
    case obey
    case ignore
    /// Like `ignore`, and no request is conditional.
    case off = "none"
}

/// When a feed polls.
@usableFromInline
package struct FeedTiming: Sendable {
    /// What the four keys below come to.
    package private(set) var schedule = Schedule.every(.zero)
    private var every: Duration?
    private var cron: String?
    private(set) var timezone: Zone?
    private(set) var longPollSettings: LongPoll?

    package var cache = CachePolicy.obey

    package var obeysCache: Bool { cache == .obey }

    package var longPoll: LongPoll? {
        if case .longPoll(let longPoll) = schedule { longPoll } else { nil }
    }

    package var isLongPoll: Bool {
        if case .longPoll = schedule { true } else { false }
    }
}

extension FeedTiming {
    static let keys = KeyList(declarations, defaults: FeedTiming())

    private static let declarations: [Key<FeedTiming>] = [
        Key(
            "every", \.every, .duration(atLeast: .milliseconds(100)), default: "The provider's",
            help: """
                The interval, from `"100ms"`. The second poll comes after half to one and a half intervals, when the \
                feed reaches its own offset
                """),
        Key(
            "cron", \.cron, .token,
            help: "Times to poll at, instead of `every`, in five fields such as `\"15 16 * * mon-fri\"`"),
        Key(
            "timezone", \.timezone, .zone, default: "The system's, or `TZ`",
            help: "The zone of `cron` and of dates in the request, such as `\"Europe/Paris\"`"),
        Key(
            "long_poll", \.longPollSettings, .table,
            help: "A table, for a server that holds each request until it has news"
        ).listed(under: .longPoll),
        Key(
            "cache", \.cache, .word,
            help: """
                A reply that says it stays fresh puts off the next poll, by an hour at most. `"ignore"` keeps to the \
                schedule. `"none"` also sends no `If-None-Match` or `If-Modified-Since`, for a server that answers them \
                wrongly. \(Providers.names { $0.obeysCacheStrictly }.asCode) forbids both
                """
        ).omitted { $0.longPollSettings != nil && $0.cache != .off },
    ]

    /// `provider` is nil when the feed names none that is known.
    init(_ table: Table, provider: (any Provider)?) {
        self.init()
        let table = Self.withoutIdleKeys(table)
        Self.keys.read(table, into: &self)

        if provider is DerivedFeed {
            schedule = .onInput
        } else if table.has("long_poll") {
            table["every"]?.warn("not used, since a long poll asks again as soon as it has a reply")
            if obeysCache {
                table.refuse("cache", because: "has no effect with long_poll, which has no schedule to postpone")
            }
            every = nil
            if let longPollSettings { schedule = .longPoll(longPollSettings) }
        } else if let setting = table["cron"] {
            if table.has("every") { setting.refuseKey("give every or cron, not both") }
            parseCron(setting)
        } else if let interval = every ?? provider?.defaultInterval {
            every = interval
            schedule = .every(interval)
        }

        if let provider, provider.obeysCacheStrictly, !obeysCache {
            table.refuse("cache", because: "the terms of \(provider.name) forbid asking again before a reply expires")
        }
    }

    /// Apart from the rest, which feeds share by their timing's keys alone, since this depends on the request too.
    static func removeIdleZone(from table: inout Table) {
        guard table.has("timezone"), !table.mentions("cron"), !table.hasTemplate else { return }
        table.remove("timezone", because: "has no effect without cron, or a template in the request")
    }

    /// Refuses the keys that others leave without effect, so that nothing is also said of their values.
    private static func withoutIdleKeys(_ table: Table) -> Table {
        var table = table
        if table.has("long_poll") {
            table.refuse("cron", "pages", because: "cannot be combined with long_poll")
            table.forget("cron")
        }
        return table
    }

    private mutating func parseCron(_ setting: Setting) {
        guard let text = cron else { return }
        do {
            let parsed = try Cron(parsing: text, zone: timezone ?? setting.source.context.systemZone)
            schedule = .cron(parsed)
            cron = parsed.text
            timezone = parsed.zone
        } catch {
            setting.refuse(error.message)
        }
    }
}

extension ValueType where Value == Zone {
    static var zone: Self { Self(read: { $0.zone() }, write: { .text($0.name) }) }
}

extension Setting {
    fileprivate func zone() -> Zone? {
        guard let name = token() else { return nil }
        do {
            return try source.context.zone(named: name)
        } catch {
            return refused(error.message)
        }
    }
}
