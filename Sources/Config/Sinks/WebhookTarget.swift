package enum WebhookFormat: String, CaseIterable, Sendable {
    case json
    case text
    case slack
}

package struct WebhookTarget: Equatable, Sendable {
    package var url = Secret("")
    package var headers: [NamedSecret] = []
    package var format = WebhookFormat.json
}

extension WebhookTarget: SinkType {
    static let name = "webhook"
    static let defaults = WebhookTarget()
    static let keys = declare([
        Key("url", \.url, .secretURL, required: true, help: "The webhook's address"),
        Key("headers", \.headers, .headers, help: "A table of header fields"),
        Key("format", \.format, .word, help: WebhookFormat.allCases.map(\.rawValue).asChoices),
    ])

    init?(_ target: SinkConfig.Target) {
        guard case .webhook(let webhook) = target else { return nil }
        self = webhook
    }

    var target: SinkConfig.Target { .webhook(self) }
}
