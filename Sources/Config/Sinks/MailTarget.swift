import Documents
import HTTP
import Platform

package struct MailTarget: Equatable, Sendable {
    /// The scheme, the host and any port.
    package private(set) var server = ""
    package private(set) var isLoopback = false
    package private(set) var from = Mailbox()
    package private(set) var to: [Mailbox] = []
    package private(set) var user: String?
    package private(set) var password: Secret?

    /// Only holds the `url` between its reading and its being taken apart.
    private var unparsedURL = Secret("")
    private var tls: SinkTLS?

    /// A PEM file to trust instead of the system's authorities.
    package var ca: String? { tls?.ca }

    /// Only to this machine may mail go in the clear, and only if nothing says whom to trust there.
    package var requiresTLS: Bool { server.hasPrefix("smtps:") || !isLoopback || ca != nil }
}

extension MailTarget: SinkType {
    static let name = "email"
    static let defaults = MailTarget()
    static let keys = declare([
        Key(
            "url", \.unparsedURL, .secretLine, required: true,
            help: """
                The mail server: `smtps://HOST` (port 465) or `smtp://HOST` (25), with any `:PORT`, such as 587. \
                `smtp` requires STARTTLS unless the host is loopback
                """
        ).printed { .text($0.server.isEmpty ? Secret.mask : $0.server) },
        Key("from", \.from, .mailbox, required: true, help: "`\"me@example.org\"` or `\"Name <me@example.org>\"`"),
        Key("to", \.to, .nonEmptyList(of: .mailbox), required: true, help: "An address, or a list of them"),
        Key("user", \.user, .line, help: "Who to log in as"),
        Key("password", \.password, .secret, help: "That user's password"),
        Key("tls", \.tls, .table, default: "The system's authorities", help: "`{ ca }`"),
    ])

    init?(_ target: SinkConfig.Target) {
        guard case .email(let mail) = target else { return nil }
        self = mail
    }

    var target: SinkConfig.Target { .email(self) }

    mutating func finish(reading table: Table) {
        let url = unparsedURL
        unparsedURL = Secret("")
        // It is empty if it is a reference that could not be read.
        if url.reveal().isEmpty { return }
        guard let parts = URLParts(url.reveal()), ["smtp", "smtps"].contains(parts.scheme), parts.path == "/",
            parts.query == nil, parts.port != 0
        else {
            table["url"]?.refuse("expected smtp://HOST[:PORT] or smtps://HOST[:PORT], with no path")
            return
        }
        server = "\(parts.scheme)://\(parts.host)" + (parts.port.map { ":\($0)" } ?? "")
        isLoopback = Self.isLoopback(parts.host)
        if let name = parts.user {
            table.refuse("user", because: "the url has a user already")
            user = name.percentDecoded
        }
        if let text = parts.password {
            table.refuse("password", because: "the url has a password already")
            password = Secret(text.percentDecoded, isReference: url.isReference)
        }
        if user == nil && !table.mentions("user") { table.refuse("password", because: "needs a user") }
        if password == nil && !table.mentions("password") { table.refuse("user", because: "needs a password") }
    }

    private static func isLoopback(_ host: String) -> Bool {
        let numbers = host.split(separator: ".", omittingEmptySubsequences: false).map { UInt8($0) }
        let isInLoopbackNetwork = numbers.count == 4 && numbers[0] == 127 && !numbers.contains(nil)
        return isInLoopbackNetwork || host == "localhost" || host == "[::1]"
    }
}
