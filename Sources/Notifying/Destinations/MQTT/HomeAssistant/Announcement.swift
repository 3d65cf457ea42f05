import Config
import Documents
import Engine
import Feeds
import Platform

/// What `TOPIC/status` says of the daemon, and a feed's state of its data. Home Assistant knows these words.
enum Availability: String {
    case online
    case offline
}

extension MQTTTarget {
    var statusTopic: String { "\(topic)/status" }
}

struct RetainedMessage: Sendable {
    let topic: String
    /// An empty one removes what the broker retains.
    let payload: [UInt8]
}

/// All that a broker should retain for Home Assistant about one feed: a message with every entity's state, and a
/// discovery message for each entity.
///
/// Text from the feed is only ever a JSON string in them. Topics and templates hold nothing of it but slugs.
struct Announcement: Sendable {
    private(set) var isCut = false

    private let feed: FeedConfig
    private let target: MQTTTarget
    private var discoveries: [(id: String, message: RetainedMessage)] = []
    private var states: [(name: String, value: JSON)]
    /// Nil while the feed has no data, when all of its values are idle.
    private var idleIDs: Set<String>?

    init(of status: FeedStatus, data: JSON?, config: FeedConfig, target: MQTTTarget) {
        feed = config
        self.target = target
        var entities = Self.ownEntities(of: status, config: config)
        if let data {
            let values = DataEntities(of: data, recipe: config.recipe)
            entities += values.entities
            idleIDs = values.idleIDs.subtracting(values.entities.map(\.id))
            isCut = values.isCut
        }
        let availability: Availability = data == nil || status.isStale ? .offline : .online
        states = [
            ("availability", JSON(availability.rawValue)), ("error", status.error.map { JSON($0.message) } ?? .null),
        ]
        states += entities.map { ($0.id, $0.state) }
        discoveries = entities.map { entity in
            (entity.id, RetainedMessage(topic: topic(of: entity.id, on: entity.platform), payload: discovery(entity)))
        }
    }

    var topics: [String] { discoveries.map(\.message.topic) + [stateTopic] }

    /// What to publish, in order, to a broker that has taken the payloads with the digests in `sent`.
    func messages(after sent: [String: Digest]) -> [RetainedMessage] {
        func isNew(_ message: RetainedMessage) -> Bool { sent[message.topic] != Digest(of: message.payload) }
        let online = RetainedMessage(topic: target.statusTopic, payload: Array(Availability.online.rawValue.utf8))
        let news = discoveries.filter { isNew($0.message) }
        let redefined = news.filter { sent[$0.message.topic] != nil }.map(\.id)
        guard !redefined.isEmpty else { return ([online] + news.map(\.message) + [state()]).filter(isNew) }
        // Home Assistant fails on a state that does not suit its entity, so one that changes has none meanwhile.
        return [state(without: redefined)] + news.map(\.message) + [state()]
    }

    private func state(without ids: [String] = []) -> RetainedMessage {
        RetainedMessage(topic: stateTopic, payload: JSON(members: states.filter { !ids.contains($0.name) }).bytes)
    }

    /// Whether an entity that was announced at `topic` should stay, though there is no message for it now.
    func spares(_ topic: String) -> Bool {
        let levels = topic.split(separator: "/")
        guard let id = levels.dropLast().last.map(String.init),
            Entity.Platform.allCases.contains(where: { self.topic(of: id, on: $0) == topic })
        else { return false }
        return idleIDs?.contains(id) ?? id.hasPrefix(Entity.Role.data.rawValue)
    }

    private static func ownEntities(of status: FeedStatus, config: FeedConfig) -> [Entity] {
        var problem = Entity(.feed, path: ["problem"])
        problem.deviceClass = "problem"
        let headline = Entity(.headline, path: []).named("Headline")
        let alerts = config.recipe.options.alerts.map { alert in
            Entity(.alert, path: [alert.name]).showing(isOn: status.alerts.contains(alert.name))
        }
        let hasProblem = status.error != nil || status.isStale
        return [problem.showing(isOn: hasProblem), headline.showing(text: status.headline)] + alerts
    }

    // MARK: Discovery

    /// Stands for the feed, among those of all daemons with topics of their own.
    private var node: String { slug([target.topic, feed.name]) }

    private var stateTopic: String { "\(target.topic)/states/\(feed.name)" }

    private func topic(of id: String, on platform: Entity.Platform) -> String {
        "\(target.discoveryPrefix)/\(platform.rawValue)/\(node)/\(id)/config"
    }

    private func discovery(_ entity: Entity) -> [UInt8] {
        var availability: [JSON] = [["topic": JSON(target.statusTopic)]]
        if entity.role.needsFreshData {
            availability.append(["topic": JSON(stateTopic), "value_template": "{{ value_json.availability }}"])
        }
        let isDiagnostic = entity.role == .feed
        let device: JSON = [
            "identifiers": [JSON(node)], "name": JSON(feed.name), "manufacturer": "pollerd",
            "model": JSON(feed.recipe.provider.name),
        ]
        return JSON(object: [
            "name": JSON(entity.name),
            "unique_id": JSON("\(node).\(entity.id)"),
            "state_topic": JSON(stateTopic),
            "value_template": JSON("{{ value_json.get('\(entity.id)') }}"),
            "device_class": entity.deviceClass.map { JSON($0) },
            "unit_of_measurement": entity.unit.map { JSON($0) },
            "state_class": entity.stateClass.map { JSON($0) },
            "entity_category": isDiagnostic ? "diagnostic" : nil,
            "json_attributes_topic": isDiagnostic ? JSON(stateTopic) : nil,
            "json_attributes_template": isDiagnostic ? "{{ {'error': value_json.error} | tojson }}" : nil,
            "availability": JSON(array: availability),
            "availability_mode": "all",
            "device": device,
            "origin": ["name": "pollerd", "sw_version": JSON(pollerdVersion)],
        ]).bytes
    }
}
