import Documents

/// Where events are delivered, and which. A filter that is nil lets everything through.
package struct SinkConfig: Equatable, Sendable {
    package enum Target: Equatable, Sendable {
        case webhook(WebhookTarget)
        case exec(command: [String])
        case mqtt(MQTTTarget)
    }

    package let name: String
    package fileprivate(set) var target: Target
    package var feeds: Set<String>?
    package var types: Set<String>?
    package var ops: Set<String>?
    /// JSON Pointers: a change at or under one of them passes.
    package var paths: [String]?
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
    fileprivate static var reference: [KeyReference] {
        keys.reference.map { key in
            var key = key
            key.onlyFor = [name]
            return key
        }
    }
}

extension SinkConfig {
    private static let sinkTypes: [any SinkType.Type] = [ExecTarget.self, MQTTTarget.self, WebhookTarget.self]
    private static let typeNames = sinkTypes.map { $0.name }
    private static let eventTypes = ["initial", "changed", "failed", "recovered", "alert", "resolved"]
    private static let changeOps = ["changed", "added", "removed", "moved", "crossed"]

    private static let typeKey = KeyList<String>([
        Key("type", \.self, .oneOf(typeNames), required: true, help: typeNames.asChoices)
    ])

    /// The keys that every type has.
    private static let filterKeys = KeyList<SinkConfig>([
        Key("feeds", \.feeds, .nonEmptySet(of: .feedName), default: "Every feed", help: "Only these feeds' events"),
        Key(
            "types", \.types, .nonEmptySet(of: .oneOf(eventTypes)), default: "Every type",
            help: "Only events that are \(eventTypes.asChoices)"),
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

    private static let typeReference = sinkTypes.flatMap { $0.reference }
    static let reference = typeKey.reference + filterKeys.reference + typeReference

    static func read(_ setting: Setting) -> SinkConfig? {
        let keysOfTypes = typeReference.map(\.name).sorted()
        guard let table = setting.table(keys: typeKey.names + filterKeys.names + keysOfTypes) else { return nil }

        // The filters are checked even if no target comes to replace this placeholder.
        var sink = SinkConfig(name: setting.name, target: .exec(command: []))
        filterKeys.read(table, into: &sink)
        if let types = sink.types, !types.contains("changed") {
            table.refuse("ops", "paths", because: "has no effect unless \"changed\" is among the types")
        }

        var typeName = ""
        typeKey.read(table, into: &typeName)
        guard let type = sinkTypes.first(where: { $0.name == typeName }) else { return nil }
        let ownKeys = type.reference.map(\.name)
        for member in table.members where keysOfTypes.contains(member.name) && !ownKeys.contains(member.name) {
            member.refuseKey("has no effect on a sink of type \(typeName)")
        }
        guard let settings = type.read(from: table) else { return nil }
        sink.target = settings.target
        return sink
    }

    var written: [Written.Member] {
        var members: [Written.Member] = []
        for type in Self.sinkTypes {
            guard let settings = type.init(target) else { continue }
            members = Self.typeKey.written(type.name) + settings.written
        }
        return members + Self.filterKeys.written(self)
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
