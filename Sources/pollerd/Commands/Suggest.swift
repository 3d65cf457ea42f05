import Documents
import Feeds
import Timekeeping

extension Command {
    static let suggest = Command(
        name: "suggest", summary: "Propose keys that rid a feed of noise",
        description: """
            Reads a feed's stored history and prints TOML to paste into its table: a key for each list, and a quiet \
            rule for each timestamp or row number that moves when nothing else does. A comment gives each line's \
            effect on that history. It changes no config.
            """,
        operands: [.feed], options: [.config, .replies, .since, .socket],
        examples: ["outages", "outages --file monday.json --file tuesday.json"]
    ) { invocation in
        try invocation.forbid(.since, with: .replies)
        let onDisk = try FeedOnDisk(invocation, needsSecrets: false)
        let feed = onDisk.feed
        let replay: Suggestions.Replay
        if let files = invocation.options[.replies] {
            // Standard input can be read only once, and the versions are gone through several times.
            let piped = files.contains("-") ? try onDisk.read(file: "-") : nil
            replay = { visit in
                for file in files {
                    let reading = if file == "-", let piped { piped } else { try onDisk.read(file: file) }
                    try visit(reading.data, .now)
                }
            }
        } else {
            let since = try invocation.time(.since)
            replay = try StoredHistory(of: feed, since: since, client: invocation.client).forEachVersion
        }
        let suggestions = try blaming(feed.name) { try Suggestions(for: feed.recipe, replay: replay) }
        Console().write(Array(suggestions.toml.utf8))
        if suggestions.versionCount < 2 { Console.note("noise shows only between versions, so try again with more") }
    }
}

extension Option {
    fileprivate static let replies = Option(
        name: "--file", value: "PATH", count: .any, completion: .file,
        help: "Read saved replies, oldest first, instead of the history")
}
