/// A command's one declaration, from which its parsing, validation, help, manual and completions all follow.
struct Command: Sendable {
    let name: String
    /// A few words, for `--help` and completions.
    let summary: String
    /// A paragraph of Markdown, for the man page and docs/commands.md.
    let description: String
    var operands: [Operand] = []
    var options: [Option] = []
    /// What the manual has after the options.
    var appendix: [Block] = []
    /// What follows `pollerd NAME` in each example.
    var examples: [String] = []
    let run: @Sendable (Invocation) throws -> Void

    static let groups: [(title: String, commands: [Command])] = [
        ("Set up", [.daemon, .demo, .check, .trial, .add, .importing, .suggest, .migrate]),
        ("Ask", [.status, .get, .events, .diff, .history, .compare, .convert, .translate, .artwork, .top, .web]),
        ("Control", control),
    ]

    /// Only for root and the daemon's own user.
    static let control: [Command] = [.refresh, .pause, .resume, .reset, .reload, .testSink]

    static let all = groups.flatMap(\.commands)

    /// Left out of the help, the manual and the completions.
    static let hidden: [Command] = [.generate]

    /// The names of the options that take a value in any command.
    static var optionsWithValues: [String] {
        Set(all.flatMap(\.options).filter { $0.value != nil }.flatMap(\.names)).sorted()
    }

    /// Whether it talks to the daemon.
    var isClient: Bool { Option.client.allSatisfy(options.contains) }

    /// Its name and operands, such as `get FEED [PATH]`.
    var synopsis: String { ([name] + operands.map(\.label)).joined(separator: " ") }

    func usageFailure(_ message: String) -> Failure {
        Failure(message: message, advice: "See `pollerd \(name) --help`.", status: .badUsage)
    }
}

/// What a shell can offer for an argument.
enum Completion {
    case feed
    case file
    case folder
}

/// An argument that is known by its position.
struct Operand {
    enum Count { case one, optional, any }

    let name: String
    let help: String
    var count = Count.one
    var completion: Completion?
    /// Whether the command works on every feed that a glob matches. Otherwise a glob must match one.
    var takesSeveralFeeds = false

    var label: String {
        switch count {
        case .one: name
        case .optional: "[\(name)]"
        case .any: "[\(name)]..."
        }
    }

    static let feed = Operand(name: "FEED", help: "A feed's name", completion: .feed)
    static let feeds = Operand(
        name: "FEED", help: "A feed's name, or a glob such as 'chart-*'", completion: .feed, takesSeveralFeeds: true)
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
    var completion: Completion?
    /// A few words, for `--help` and completions.
    let help: String
    /// Markdown for the man page and docs/commands.md, where there is more to say than `help`.
    var manual: String?

    var names: [String] { [short, name].compactMap { $0 } }

    var label: String { value.map { "\(name) \($0)" } ?? name }

    static let help = Option(
        name: "--help", short: "-h", help: "Show this help",
        manual: "Show help, for one command or for all")
    static let version = Option(name: "--version", help: "Show the version")
    static let config = Option(
        name: "--config", value: "FILE", completion: .file, help: "The config to read instead of the usual one")
    static let socket = Option(
        name: "--socket", value: "PATH", completion: .file,
        help: "The daemon's socket (default: $POLLERD_SOCKET, yours, the system's)",
        manual: """
            The daemon's socket. By default `$POLLERD_SOCKET`, else that of your own running daemon, else the system's
            """)
    static let json = Option(
        name: "--json", help: "Print JSON, for scripts",
        manual: "Print JSON: indented on a terminal, otherwise on one line")
    static let fresh = Option(name: "--fresh", help: "Fail if the data is stale")
    static let since = Option(
        name: "--since", value: "TIME", help: "Start at an age (2h), a date or an RFC 3339 time",
        manual: "Start at this time, not at the oldest that is kept")

    static let everywhere = [help, version]

    /// What every command that talks to the daemon takes.
    static let client = [socket, json]
}
