import Documents
import Platform

package struct MQTTTarget: Equatable, Sendable {
    package var host = ""
    package var port: UInt16 = 1883
    package var usesTLS = false
    package var topic = "pollerd"
    package var user: String?
    package var password: Secret?
    package var clientID: String?
    package var homeAssistant = false
    package var discoveryPrefix = "homeassistant"

    /// Only holds the `url` between its reading and its being taken apart.
    private var unparsedURL = Secret("")
    private var tls: SinkTLS?

    /// A PEM file to trust instead of the system's authorities.
    package var ca: String? { tls?.ca }
}

extension MQTTTarget: SinkType {
    static let name = "mqtt"
    static let defaults = MQTTTarget()
    static let keys = declare([
        Key(
            "url", \.unparsedURL, .secretLine, required: true,
            help: "The broker: `mqtt://HOST` (port 1883) or `mqtts://HOST` (8883), with any `:PORT`"
        ).printed { .text($0.printableURL) },
        Key("tls", \.tls, .table, default: "The system's authorities", help: "`{ ca }`"),
        Key("topic", \.topic, .text { $0.topic() }, help: "What its topics start with"),
        Key("user", \.user, .line, help: "Who to log in as"),
        Key("password", \.password, .secret, help: "That user's password"),
        Key(
            "client_id", \.clientID, .line, default: "One of its own",
            help: "The name that the broker knows it by, which no other client may have"),
        Key(
            "home_assistant", \.homeAssistant, .boolean,
            help: "Whether each feed's values and alerts appear in Home Assistant, as entities"),
        Key(
            "discovery_prefix", \.discoveryPrefix, .text { $0.topic() }, default: "`\"homeassistant\"`",
            help: "The topic under which Home Assistant looks for them"
        ).omitted { !$0.homeAssistant },
    ])

    init?(_ target: SinkConfig.Target) {
        guard case .mqtt(let broker) = target else { return nil }
        self = broker
    }

    var target: SinkConfig.Target { .mqtt(self) }

    private var printableURL: String {
        if host.isEmpty { return Secret.mask }
        let scheme = usesTLS ? "mqtts://" : "mqtt://"
        return scheme + ListenAddress(host: host, port: port).description
    }

    mutating func finish(reading table: Table) {
        if !table.mentions("home_assistant") {
            table.refuse("discovery_prefix", because: "has no effect without home_assistant")
        }
        let url = unparsedURL
        unparsedURL = Secret("")
        // It is empty if it is a reference that could not be read.
        if url.reveal().isEmpty { return }
        guard setBroker(url, in: table) else {
            table["url"]?.refuse("expected mqtt://HOST[:PORT] or mqtts://HOST[:PORT], with no path")
            return
        }
        if !usesTLS { table.refuse("tls", because: "has no effect unless the url starts with mqtts://") }
        if user == nil && !table.mentions("user") { table.refuse("password", because: "needs a user") }
    }

    /// Returns false if the URL is not a broker's.
    private mutating func setBroker(_ url: Secret, in table: Table) -> Bool {
        let text = url.reveal()
        guard let scheme = ["mqtt://", "mqtts://"].first(where: text.lowercased().hasPrefix) else { return false }
        var rest = text.dropFirst(scheme.count).dropLast(text.hasSuffix("/") ? 1 : 0)
        if let at = rest.lastIndex(of: "@") {
            table.refuse("user", "password", because: "the url has a user already")
            let parts = rest[..<at].split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false)
            user = String(parts[0]).percentDecoded
            password = parts.dropFirst().first.map { Secret(String($0).percentDecoded, isReference: url.isReference) }
            rest = rest[at...].dropFirst()
        }
        guard let authority = Authority(rest) else { return false }
        usesTLS = scheme == "mqtts://"
        host = authority.host
        port = authority.port ?? (usesTLS ? 8883 : 1883)
        return true
    }
}

extension Setting {
    fileprivate func topic() -> String? {
        guard let text = line() else { return nil }
        let topic = text.dropLast(text.hasSuffix("/") ? 1 : 0)
        guard !topic.isEmpty, !topic.hasPrefix("$"), !topic.contains("#"), !topic.contains("+") else {
            return refused("a topic to publish under has no + or #, and does not start with $")
        }
        return String(topic)
    }
}
