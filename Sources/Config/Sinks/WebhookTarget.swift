package enum WebhookFormat: String, CaseIterable, Sendable {
    case json
    case text
    case slack
}

struct WebhookTarget {
    var url = Secret("")
    var headers: [NamedSecret] = []
    var format = WebhookFormat.json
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
        guard case .webhook(let url, let headers, let format) = target else { return nil }
        self.init(url: url, headers: headers, format: format)
    }

    var target: SinkConfig.Target { .webhook(url: url, headers: headers, format: format) }
}
