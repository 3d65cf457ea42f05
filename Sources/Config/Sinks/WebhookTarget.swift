import Documents
import HTTP

package enum WebhookFormat: String, CaseIterable, Sendable {
    case json
    case text
    case slack
    case ntfy
    case discord
    case telegram

    var isForPeople: Bool { [.ntfy, .discord, .telegram].contains(self) }
}

package struct WebhookTarget: Equatable, Sendable {
    package var url = Secret("")
    package var headers: [NamedSecret] = []
    package var format = WebhookFormat.json
    /// For Telegram.
    package var chat: String?
    private var bodyText: Template?

    package var body: BodyTemplate? { bodyText.map { BodyTemplate($0, mediaType: mediaType) } }

    /// What a `body` is sent as.
    package var mediaType: String {
        let given = headers.first { $0.name.lowercased() == "content-type" }?.value.reveal()
        return given ?? (format == .text ? "text/plain; charset=utf-8" : "application/json")
    }
}

extension WebhookTarget: SinkType {
    static let name = "webhook"
    static let defaults = WebhookTarget()
    static let keys = declare([
        Key("url", \.url, .webhookURL, required: true, help: "The webhook's address"),
        Key("headers", \.headers, .headers, help: "A table of header fields"),
        Key("format", \.format, .word, help: WebhookFormat.allCases.map(\.rawValue).asChoices),
        Key(
            "chat", \.chat, .text { $0.chat() },
            help: "Required for `telegram`: the chat's number, or a channel's `\"@name\"`"),
        Key(
            "body", \.bodyText, .template,
            help: """
                A template of the whole body, for any other service. It is JSON unless `format = "text"` or a \
                `Content-Type` in `headers` says otherwise, and values are escaped to suit
                """),
    ])

    init?(_ target: SinkConfig.Target) {
        guard case .webhook(let webhook) = target else { return nil }
        self = webhook
    }

    var target: SinkConfig.Target { .webhook(self) }

    mutating func finish(reading table: Table) {
        // With a misspelt format, there is no telling which keys belong.
        if let given = table["format"], WebhookFormat(rawValue: given.value.text.trimmed.lowercased()) == nil { return }
        if format == .telegram {
            table.required("chat")
        } else {
            table.refuse("chat", because: "has no effect unless the format is \"telegram\"")
        }
        if format == .json, !table.mentions("body") {
            let cause = "has no effect on the format \"json\", which sends the event: set format or body"
            table.refuse("title", "message", "link", because: cause)
        }
        if format.isForPeople {
            table.refuse(
                "body", because: "would replace the format \"\(format.rawValue)\": use message, or drop format")
        } else if let mistake = body?.mistake {
            table["body"]?.refuse(mistake)
        }
    }
}

extension Setting {
    fileprivate func chat() -> String? {
        guard let text = token() else { return nil }
        let isChannel = text.hasPrefix("@") && text.count > 1 && text.utf8.dropFirst().allSatisfy(\.isNameByte)
        if isChannel || Int64(text) != nil { return text }
        return refused("expected the chat's number, such as -1001234567890, or a channel's \"@name\"")
    }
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
