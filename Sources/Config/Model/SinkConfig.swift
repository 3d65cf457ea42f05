/// Where events are delivered, and which. A filter that is nil lets everything through.
package struct SinkConfig: Equatable, Sendable {
    package enum Target: Equatable, Sendable {
        case webhook(url: Secret, headers: [NamedSecret], format: WebhookFormat)
        case exec(command: [String])
        case mqtt(MQTTTarget)
    }

    package let name: String
    package let target: Target
    package var feeds: Set<String>?
    package var types: Set<String>?
    package var ops: Set<String>?
    /// JSON Pointers: a change at or under one of them passes.
    package var paths: [String]?
}

package enum WebhookFormat: String, CaseIterable, Sendable {
    case json
    case text
    case slack
}

package struct MQTTTarget: Equatable, Sendable {
    package var host: String
    package var port: UInt16
    package var usesTLS: Bool
    /// A PEM file to trust instead of the system's authorities.
    package var ca: String?
    package var topic = "pollerd"
    package var user: String?
    package var password: Secret?
}
