import HTTP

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
        Key("url", \.url, .webhookURL, required: true, help: "The webhook's address"),
        Key("headers", \.headers, .headers, help: "A table of header fields"),
        Key("format", \.format, .word, help: WebhookFormat.allCases.map(\.rawValue).asChoices),
    ])

    init?(_ target: SinkConfig.Target) {
        guard case .webhook(let webhook) = target else { return nil }
        self = webhook
    }

    var target: SinkConfig.Target { .webhook(self) }
}

extension ValueType where Value == Secret {
    fileprivate static var webhookURL: Self {
        Self(read: { $0.secretURL() }, write: { .secret($0, shown: \.printableWebhookURL) }, isSecret: true)
    }
}

extension Secret {
    /// The path of a webhook is its password, however the config gives it.
    fileprivate var printableWebhookURL: String {
        guard !isReference, let address = WebAddress(reveal()), address.path != "/" else { return printableURL }
        return address.origin + "/…"
    }
}
