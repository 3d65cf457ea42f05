import Documents

/// Where events are delivered, and which. A filter that is nil lets everything through.
package struct SinkConfig: Equatable, Sendable {
    package enum Target: Equatable, Sendable {
        case webhook(WebhookTarget)
        case exec(command: [String])
        case mqtt(MQTTTarget)
        case email(MailTarget)
    }

    package let name: String
    package fileprivate(set) var target: Target
    private var feedChoice: FeedChoice?
    package var types: Set<String>?
    package var alerts: Set<String>?
    package var ops: Set<String>?
    /// JSON Pointers: a change at or under one of them passes.
    package var paths: [String]?
    package var message = MessageSettings()
    package var timetable = Timetable()

    fileprivate init(name: String, target: Target) {
        self.name = name
        self.target = target
    }

    /// Whether it takes the events of a feed of this name.
    package func hears(_ feed: String) -> Bool { feedChoice?.contains(feed) ?? true }

    /// The names of all the feeds that it hears. Nil if it hears every feed, or has a glob.
    package var listedFeeds: Set<String>? { feedChoice.flatMap { $0.globs.isEmpty ? $0.names : nil } }

    package var hasGlob: Bool { feedChoice?.globs.isEmpty == false }

    /// Whether it is of a form that only people read.
    package var isForPeople: Bool {
        switch target {
        case .email: true
        case .webhook(let webhook): webhook.format.isForPeople
        case .exec, .mqtt: false
        }
    }

    /// The types of event that it gets, which `types` settles if it is there. Nil for all.
    package var wantedTypes: Set<String>? {
        if let types { return types }
        if alerts != nil { return Self.alertTypes }
        return isForPeople ? Set(Self.eventTypes).subtracting(["initial"]) : nil
    }
}

/// The keys of one type of sink, and the way between them and its `Target`.
protocol SinkType: KeyedTable {
    /// The value of `type` that asks for it.
    static var name: String { get }

    /// Nil for a target of another type.
    init?(_ target: SinkConfig.Target)
    var target: SinkConfig.Target { get }
}

extension SinkType {
    fileprivate static var reference: [KeyReference] { keys.reference.only(for: [name]) }
}

extension [KeyReference] {
    fileprivate func only(for types: [String]) -> [KeyReference] {
        map { key in
            var key = key
            key.onlyFor = types
            return key
        }
    }
}

extension SinkConfig {
    private static let sinkTypes: [any SinkType.Type] = [
        MailTarget.self, ExecTarget.self, MQTTTarget.self, WebhookTarget.self,
    ]
    /// Those whose messages can be worded and gathered.
    private static let messengers = [MailTarget.name, ExecTarget.name, WebhookTarget.name]
    private static let typeNames = sinkTypes.map { $0.name }
    private static let eventTypes = ["initial", "changed", "failed", "recovered", "alert", "resolved"]
    private static let alertTypes: Set = ["alert", "resolved"]
    private static let changeOps = ["changed", "added", "removed", "moved", "crossed"]

    private static let typeKey = KeyList<String>([
        Key("type", \.self, .oneOf(typeNames), required: true, help: typeNames.asChoices)
    ])

    /// The keys that every type has.
    private static let filterKeys = KeyList<SinkConfig>([
        Key(
            "feeds", \.feedChoice, .feedChoice, default: "Every feed",
            help: "Only these feeds' events. A name may be a glob, such as `\"chart-*\"`"),
        Key(
            "types", \.types, .nonEmptySet(of: .oneOf(eventTypes)),
            default: "Every type; for ntfy, Discord, Telegram and mail, all but `initial`",
            help: "Only events that are \(eventTypes.asChoices)"),
        Key(
            "alerts", \.alerts, .nonEmptySet(of: .token), default: "Every alert",
            help: "Only these alerts' events, and no other event unless `types` asks for it"),
        Key(
            "ops", \.ops, .nonEmptySet(of: .oneOf(changeOps)), default: "Every op",
            help: "Narrows a `changed` event to changes that are \(changeOps.asChoices)"),
        Key(
            "paths", \.paths, .nonEmptyList(of: .pointer), default: "Every path",
            help: """
                Narrows it to changes at or under these: JSON Pointers (`/rates/USD`) or paths to one place \
                (`rates.USD`)
                """),
    ])

    private static let messageReference = (MessageSettings.keys.reference + Timetable.keys.reference).only(
        for: messengers)
    private static let typeReference = messageReference + sinkTypes.flatMap { $0.reference }
    static let reference = typeKey.reference + filterKeys.reference + typeReference

    static func read(_ setting: Setting) -> SinkConfig? {
        let keysOfTypes = typeReference.map(\.name).sorted()
        guard let table = setting.table(keys: typeKey.names + filterKeys.names + keysOfTypes) else { return nil }

        // The filters are checked even if no target comes to replace this placeholder.
        var sink = SinkConfig(name: setting.name, target: .exec(command: []))
        filterKeys.read(table, into: &sink)
        sink.refuseIdleFilters(in: table)

        var typeName = ""
        typeKey.read(table, into: &typeName)
        guard let type = sinkTypes.first(where: { $0.name == typeName }) else { return nil }
        let ownKeys = typeReference.filter { $0.onlyFor?.contains(typeName) == true }.map(\.name)
        for member in table.members where keysOfTypes.contains(member.name) && !ownKeys.contains(member.name) {
            member.refuseKey("has no effect on a sink of type \(typeName)")
        }
        if messengers.contains(typeName) {
            sink.message = MessageSettings.read(from: table) ?? sink.message
            sink.timetable = Timetable.read(from: table) ?? sink.timetable
        }
        guard let settings = type.read(from: table) else { return nil }
        sink.target = settings.target
        sink.warnOfUnknownFields(in: table)
        return sink
    }

    private func refuseIdleFilters(in table: Table) {
        guard let types = wantedTypes else { return }
        if !types.contains("changed") {
            table.refuse("ops", "paths", "each", because: "has no effect unless \"changed\" is among the types")
        }
        if types.isDisjoint(with: Self.alertTypes) {
            table.refuse("alerts", because: "has no effect unless \"alert\" or \"resolved\" is among the types")
        }
    }

    var written: [Written.Member] {
        var members: [Written.Member] = []
        for type in Self.sinkTypes {
            guard let settings = type.init(target) else { continue }
            members = Self.typeKey.written(type.name) + settings.written
        }
        return members + Self.filterKeys.written(self) + message.written + timetable.written
    }
}

extension ValueType where Value == String {
    /// A JSON Pointer, given as one or as a JSONPath that names one place.
    fileprivate static var pointer: Self { Self(read: { $0.pointer() }, write: { .text($0.isEmpty ? "$" : $0) }) }
}

extension Setting {
    fileprivate func pointer() -> String? {
        if value.kind == .string, value.text.hasPrefix("/") {
            let text = String(value.text.dropLast(value.text.hasSuffix("/") ? 1 : 0))
            return Pointer(text) == nil ? refused("in a JSON Pointer, write ~ as ~0") : text
        }
        guard let path = jsonPath() else { return nil }
        return path.pointer ?? refused("must name one place, such as \"rates.USD\": no wildcard, filter or slice")
    }
}
