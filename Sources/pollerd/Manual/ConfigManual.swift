import Config

/// The manual of the config, from the declarations of its keys: pollerd.toml(5), and the tables of docs/config.md.
enum ConfigManual {
    /// The parts of docs/config.md, by the names of their places.
    static var parts: [String: [Block]] {
        var parts = ["values": [values], "secrets": secrets, "afresh": [afresh]]
        for table in TableReference.all {
            parts[table.header] = [.section("`\(table.header)`")] + introduction(to: table)
            for group in table.groups {
                parts[group.topic ?? table.header, default: []] += body(of: group)
            }
        }
        return parts
    }

    static var manPage: String {
        var blocks: [Block] = [
            .section("SYNOPSIS"),
            .paragraph("*/etc/pollerd/pollerd.toml*"),
            .paragraph("*$XDG_CONFIG_HOME/pollerd/pollerd.toml*"),
            .section("DESCRIPTION"),
            .paragraph(
                """
                The config of `pollerd`(1) is TOML 1.0. The `*.toml` files in *pollerd.d/* beside it are read next, in \
                the order of their names. Every table is optional. A key that is unknown, or that would do nothing, is \
                a mistake. `pollerd check` lists all mistakes, and `pollerd reload` puts an edit to use.
                """),
            .section("VALUES"), values,
            .section("SECRETS"),
        ]
        blocks += secrets
        for table in TableReference.all {
            blocks.append(.section(table.header))
            blocks += introduction(to: table)
            blocks += table.groups.flatMap(body)
        }
        blocks += [.section("EDITS THAT START A FEED AFRESH"), afresh]
        blocks += examples
        blocks += [.section("SEE ALSO"), .paragraph("`pollerd`(1), `systemd.exec`(5)")]
        return Roff.page(
            name: "pollerd.toml", section: 5, manual: "File Formats",
            summary: "the feeds, sinks and settings of pollerd", blocks: blocks)
    }

    private static func introduction(to table: TableReference) -> [Block] {
        table.introduction.map { [.paragraph($0)] } ?? []
    }

    private static func body(of group: (topic: String?, keys: [KeyReference])) -> [Block] {
        let heading = group.topic.map { [Block.subsection($0)] } ?? []
        return heading + [table(of: group.keys)]
    }

    private static func table(of keys: [KeyReference]) -> Block {
        let hasOnlyFor = keys.contains { $0.onlyFor != nil }
        let rows = keys.map { key in
            var row = ["`\(key.name)`"]
            if hasOnlyFor { row.append(key.onlyFor?.asCode ?? "") }
            row.append(key.defaultText ?? "")
            row.append(key.isSecret ? "\(key.help). *Secret*" : key.help)
            return row
        }
        let titles = hasOnlyFor ? ["Key", "Only for", "Default", "Meaning"] : ["Key", "Default", "Meaning"]
        return .table(titles: titles, rows: rows)
    }

    private static var afresh: Block {
        let keys = TableReference.all.flatMap(\.groups).flatMap(\.keys).filter(\.startsAfresh)
        var seen: Set<String> = []
        let always = keys.filter { $0.afreshCondition == nil }.map(\.name).filter { seen.insert($0).inserted }
        let sometimes = keys.compactMap { key in key.afreshCondition.map { "So does `\(key.name)`, \($0)." } }
        let rule = """
            Old and new data cannot be compared once a feed fetches or selects something else, so it starts with a new \
            `initial` event instead of reporting false changes. The keys that do this are \(always.asCode).
            """
        let exceptions = """
            No other key does. Nor does the content of a secret given by reference, or another spelling of the same \
            thing: `"usd"` for `"USD"`, `$.a` for `a`, a default written out.
            """
        return .paragraph(([rule] + sometimes + [exceptions]).joined(separator: " "))
    }

    private static let values = Block.terms(
        "Kind", "Written as",
        [
            "Duration": """
            `"100ms"`, `"90s"`, `"1h30m"`, `"1.5h"`, `"7d"`, `"2w"`, `"10 min"`, or a number of seconds. 100 years at \
            most
            """,
            "Size": #"`"512KiB"`, `"1GiB"`, or a number of bytes. `KiB` and `K` are 1024 bytes, `kB` is 1000"#,
            "Number": #"`0.5` or `"0.5"`. Decimals are exact: `0.1` is one tenth"#,
            "List": #"`["a", "b"]`, or a lone value for a list of one"#,
            "Name":
                #"1 to 128 ASCII letters, digits, `_`, `-` and `.`. One with a dot needs quotes: `[feeds."api.v2"]`"#,
            "Path":
                "JSONPath (RFC 9535), where the leading `$.` may be left out: `rates.USD`, `items[?@.rank <= 10].name`",
            "File": "Absolute, from `~/`, or from the folder of the config file that names it",
            "URL": "`http://` or `https://`",
        ])

    private static let secrets: [Block] = [
        .paragraph(
            """
            Secrets are never logged or stored. A key marked *secret*, or each value in it if it is a table, takes a \
            plain string or a reference:
            """),
        .terms(
            "Form", "Reads",
            [
                #"`{ credential = "NAME" }`"#: """
                `NAME`, then `pollerd_NAME`, in systemd's `$CREDENTIALS_DIRECTORY`; else `/etc/pollerd/credentials/NAME`
                """,
                #"`{ file = "PATH" }`"#: "A file of 1 MiB at most",
                #"`{ env = "NAME" }`"#: "A variable of the daemon's environment",
            ]),
    ]

    private static let examples: [Block] = [
        .section("EXAMPLES"),
        .paragraph("The weather, reported by whole degrees and at freezing point, and a phone alert for the latter:"),
        .example(
            """
            [feeds.oslo]
            provider = "open-meteo"
            place = "Oslo"
            rules = [{ path = "temperature", min_change = 1, levels = [0] }]

            [sinks.phone]
            type = "webhook"
            url = { credential = "ntfy" }
            format = "ntfy"
            types = ["changed"]
            ops = ["crossed"]
            """),
    ]
}
