import Config
import Display
import Documents
import HTTP

extension Command {
    static let importing = Command(
        name: "import", summary: "Watch each subscription in an OPML file",
        description: """
            Writes an `rss` feed for each subscription that the config does not have yet, all to one new file in \
            `pollerd.d`, and reloads the daemon. The feeds are named after their titles. The file may have 16 MiB.
            """,
        operands: [Operand(name: "FILE", help: "A news reader's export; - is stdin", completion: .file)],
        options: [.config, .socket], examples: ["subscriptions.opml"]
    ) { invocation in
        let file = invocation.operands[0]
        let subscriptions = try Subscriptions(file: file)
        for title in subscriptions.unusable {
            Console.warn("\(title.prefix(80)) is left out, since its address is no http or https URL")
        }
        guard !subscriptions.feeds.isEmpty else { throw Failure("\(file) has no subscriptions") }

        let folder = try ConfigFolder(besideConfig: invocation.configPath)
        var names = folder.names
        var watched = Set(folder.watchers.keys)
        var feeds = subscriptions.feeds.filter { feed in feed.url.map { watched.insert($0).inserted } ?? false }
        for index in feeds.indices { feeds[index].name = names.take(feeds[index].name) }
        guard let first = feeds.first else {
            return Console().print([Line("nothing is new among \(counted(subscriptions.feeds.count, "subscription"))")])
        }

        let ownStem = String(file.split(separator: "/").last?.prefix { $0 != "." } ?? "")
        let stem = names.take(FeedNames.name(from: ownStem) ?? "subscriptions")
        try folder.write(feeds, stem: stem)
        let repeats = subscriptions.feeds.count - feeds.count
        let rest = repeats > 0 ? "; left out \(counted(repeats, "repeat"))" : ""
        Console().print([Line("wrote \(counted(feeds.count, "feed")) to \(folder.path(of: stem + ".toml"))\(rest)")])
        let secrets = feeds.count(where: { $0.secretFile != nil })
        if secrets > 0 {
            Console.note("\(counted(secrets, "URL")) may hold a secret: each is in a file that others cannot read")
        }
        if try invocation.client.reload(for: first.name, in: folder) {
            Console().print([Line("the daemon is polling them; `pollerd status --failing` lists any that fail")])
        }
    }
}
