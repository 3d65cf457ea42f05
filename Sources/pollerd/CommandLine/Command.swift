/// A command's one declaration, from which its parsing, validation and help all follow.
struct Command: Sendable {
    let name: String
    let summary: String
    var operands: [Operand] = []
    var options: [Option] = []
    /// What follows `pollerd NAME` in each example.
    var examples: [String] = []
    let run: @Sendable (Invocation) throws -> Void

    static let groups: [(title: String, commands: [Command])] = [
        ("Set up", [.daemon, .demo, .check, .trial]),
        ("Ask", [.status, .get, .events, .history, .compare, .convert, .translate, .artwork, .top]),
        ("Control", [.refresh, .pause, .resume, .reset, .reload]),
    ]

    static let all = groups.flatMap(\.commands)

    func usageFailure(_ message: String) -> Failure {
        Failure(message: message, advice: "See `pollerd \(name) --help`.", status: .badUsage)
    }
}

/// An argument that is known by its position.
struct Operand {
    enum Count { case one, optional, any }

    let name: String
    let help: String
    var count = Count.one

    static let feed = Operand(name: "FEED", help: "A feed's name")
}

struct Option: Hashable {
    enum Count { case optional, required, any }

    /// With its dashes.
    let name: String
    var short: String?
    /// What its value is called. A flag has none.
    var value: String?
    var choices: [String] = []
    var count = Count.optional
    let help: String

    var label: String { value.map { "\(name) \($0)" } ?? name }

    static let help = Option(name: "--help", short: "-h", help: "Show this help")
    static let version = Option(name: "--version", help: "Show the version")
    static let config = Option(name: "--config", value: "FILE", help: "The config to read instead of the usual one")
    static let socket = Option(
        name: "--socket", value: "PATH", help: "The daemon's socket (default: $POLLERD_SOCKET, yours, the system's)")
    static let json = Option(name: "--json", help: "Print JSON, for scripts")
    static let fresh = Option(name: "--fresh", help: "Fail if the data is stale")
    static let since = Option(name: "--since", value: "TIME", help: "Start at an age (2h), a date or an RFC 3339 time")

    /// What every command that talks to the daemon takes.
    static let client = [socket, json]
}
