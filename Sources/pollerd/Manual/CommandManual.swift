import Config

/// The manual of the commands, from the command table: pollerd(1), and the reference in docs/commands.md.
enum CommandManual {
    /// The parts of docs/commands.md, by the names of their places.
    static var parts: [String: [Block]] {
        var parts = ["index": [index], "common": common + [exitStatuses]]
        for command in Command.all { parts["pollerd \(command.name)"] = blocks(for: command) }
        return parts
    }

    static var manPage: String {
        var blocks: [Block] = [
            .section("SYNOPSIS"),
            .paragraph("`pollerd` *COMMAND* [*OPTIONS*]"),
            .section("DESCRIPTION"),
            .paragraph(
                """
                `pollerd` polls weather, exchange rates, music charts, RSS and any JSON or XML over HTTP. It stores \
                each feed's data, reports changes to the journal and to sinks, and answers on a Unix socket. The one \
                binary is both the daemon and its client. Feeds are set up in `pollerd.toml`(5).
                """),
            .section("OPTIONS"),
        ]
        blocks += common
        blocks.append(.section("COMMANDS"))
        blocks += Command.all.flatMap(Self.blocks)
        blocks += [.section("EXIT STATUS"), exitStatuses]
        blocks += closingSections
        return Roff.page(
            name: "pollerd", section: 1, manual: "User Commands",
            summary: "poll feeds, keep their data and report what really changed", blocks: blocks)
    }

    private static func blocks(for command: Command) -> [Block] {
        var blocks: [Block] = [.subsection("`\(command.synopsis)`"), .paragraph(command.description)]
        let ownOptions = command.options.filter { !command.isClient || !Option.client.contains($0) }
        if !ownOptions.isEmpty { blocks.append(table(of: ownOptions)) }
        return blocks + command.appendix
    }

    private static func table(of options: [Option]) -> Block {
        let rows = options.map { option in
            let short = option.short.map { "`\($0)`, " } ?? ""
            var meaning = option.manual ?? option.help
            if !option.choices.isEmpty { meaning += ". One of \(option.choices.asCode)" }
            if option.count == .any { meaning += ". May be repeated" }
            if option.count == .required { meaning += ". Required" }
            return ["\(short)`\(option.label)`", meaning]
        }
        return .table(titles: ["Option", "Meaning"], rows: rows)
    }

    private static var index: Block {
        let rows = Command.groups.map { title, commands in
            [title, commands.map { "[`\($0.name)`](#\(anchor(of: $0.synopsis)))" }.joined(separator: ", ")]
        }
        return .table(titles: ["To", "Use"], rows: rows)
    }

    /// The name by which a link finds a heading.
    private static func anchor(of heading: String) -> String {
        heading.lowercased().escaping([" ": "-"]).filter { $0.isLetter || $0.isNumber || $0 == "-" }
    }

    private static var common: [Block] {
        let others = Command.all.filter { !$0.isClient }.map(\.name)
        return [
            .paragraph("An option's value follows it or an `=`, and `--` ends the options. These work everywhere:"),
            table(of: Option.everywhere),
            .paragraph("Every command but \(others.asCode) also takes:"),
            table(of: Option.client),
            .paragraph("Times, feeds and paths are written alike in all commands:"),
            .terms(
                "Argument", "Written as",
                [
                    "TIME": #"An age (`2h`, `30d`), a local date (`2026-12-25`, `"2026-12-25 08:15"`), or RFC 3339"#,
                    "FEED": """
                    A name, or a glob in quotes (`'chart-*'`). `status`, `get`, `events --feed`, `refresh`, `pause`, \
                    `resume` and `reset` work on every match, `events` on 250 at most. Elsewhere it must match one feed
                    """,
                    "PATH":
                        "A pointer (`/rates/USD`, `/items/id=1009/name`) or a JSONPath (`rates.USD`, `items[*].name`)",
                ]),
        ]
    }

    private static var exitStatuses: Block {
        .table(titles: ["Exit status", "Meaning"], rows: ExitStatus.allCases.map { ["\($0.rawValue)", $0.meaning] })
    }

    private static let closingSections: [Block] = [
        .section("ENVIRONMENT"),
        .terms(
            "Variable", "Meaning",
            [
                "`POLLERD_SOCKET`": "The socket that commands talk to",
                "`NO_COLOR`": "Turns off colour, which is only ever used on a terminal",
                "`TZ`": "The zone in which times are shown to people, and dates are read",
            ]),
        .section("FILES"),
        .terms(
            "File", "Meaning",
            [
                "*/etc/pollerd/pollerd.toml*, *$XDG_CONFIG_HOME/pollerd/pollerd.toml*":
                    "The system's config, and a user's",
                "*/run/pollerd/pollerd.sock*, *$XDG_RUNTIME_DIR/pollerd/pollerd.sock*": """
                The socket. Members of the group `pollerd` may read from the system's. Only root and the daemon's own \
                user may \(Command.control.map(\.name).asCode)
                """,
                "*/var/lib/pollerd*, *$XDG_STATE_HOME/pollerd*": "The store",
            ]),
        .section("EXAMPLES"),
        .paragraph("The weather in a status bar:"),
        .example("pollerd get paris -f --format '{temperature}° {condition}'"),
        .paragraph("A month of one rate, for a spreadsheet:"),
        .example("pollerd history euro rates.USD --since 30d --csv > usd.csv"),
        .paragraph("One feed's changes in the journal:"),
        .example("journalctl POLLERD_FEED=paris"),
        .section("SEE ALSO"),
        .paragraph("`pollerd.toml`(5), `journalctl`(1), `systemctl`(1)"),
    ]
}
