import Feeds
import Timekeeping

package enum Schedule: Sendable {
    case every(Duration)
    indirect case cron(Cron)
    indirect case longPoll(LongPoll)
    indirect case stream(StreamSettings)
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
    /// What the keys below come to.
    package private(set) var schedule = Schedule.every(.zero)
    private var every: Duration?
    private var cron: String?
    private(set) var timezone: Zone?
    private(set) var longPollSettings: LongPoll?
    private var isStream = false
    private var streamSettings = StreamSettings()

    package var cache = CachePolicy.obey

    package var obeysCache: Bool { cache == .obey }

    package var longPoll: LongPoll? {
        if case .longPoll(let longPoll) = schedule { longPoll } else { nil }
    }

    package var stream: StreamSettings? {
        if case .stream(let settings) = schedule { settings } else { nil }
    }

    /// Whether the server holds its requests, as it does a stream's too.
    package var isLongPoll: Bool {
        switch schedule {
        case .longPoll, .stream: true
        case .every, .cron, .onInput: false
        }
    }

    /// Whether each reply holds only what is new.
    var isDelta: Bool { longPollSettings?.delta == true || streamSettings.delta }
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
            "stream", \.isStream, .boolean, edit: .startsAfresh,
            help: "`true` if `url` is a [stream of server-sent events](sources.md#streams). Each message is a reply"
        ).only(for: Providers.names { $0.defaultURL == nil && !($0 is DerivedFeed) }).omitted { !$0.isStream }.listed(
            under: .stream),
        Key(
            "delta", \.streamSettings.delta, .boolean, edit: .startsAfresh,
            help: "`true` reports each message as `added`. Otherwise a message is the next version of the data"
        ).omitted { !$0.isStream }.listed(under: .stream),
        Key(
            "stream_events", \.streamSettings.types, .list(of: .line), default: "All",
            help: "The types of message to read, by their `event` field. One with none is a `\"message\"`"
        ).listed(under: .stream),
        Key(
            "cache", \.cache, .word,
            help: """
                A reply that says it stays fresh puts off the next poll, by an hour at most. `"ignore"` keeps to the \
                schedule. `"none"` also sends no `If-None-Match` or `If-Modified-Since`, for a server that answers them \
                wrongly. \(Providers.names { $0.obeysCacheStrictly }.asCode) forbids both
                """
        ).omitted { $0.isStream || ($0.longPollSettings != nil && $0.cache != .off) },
    ]

    /// `provider` is nil when the feed names none that is known.
    init(_ table: Table, provider: (any Provider)?) {
        self.init()
        let table = Self.withoutIdleKeys(table)
        Self.keys.read(table, into: &self)

        if provider is DerivedFeed {
            schedule = .onInput
        } else if isStream {
            schedule = .stream(streamSettings)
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
        if table.asksForStream {
            for key in ["every", "cron", "long_poll", "pages", "cache"] {
                table.remove(key, because: "has no effect with stream, whose server sends each message when it has one")
            }
        } else if table.has("stream") || !table.mentions("stream") {
            let advice = table.has("long_poll") ? "; for a long poll, it goes inside long_poll" : ""
            table.remove("delta", because: "has no effect without stream = true\(advice)")
            table.remove("stream_events", because: "has no effect without stream = true")
        }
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
