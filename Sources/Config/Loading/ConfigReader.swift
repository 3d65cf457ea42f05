import Documents
import Feeds
import HTTP

/// Gathers the sections of all files, and reads them in the order in which they depend on each other.
struct ConfigReader {
    private static let sectionNames = ["daemon", "hosts", "budgets", "defaults", "feeds", "sinks", "translator"]

    private let sources: [Source]
    private let sections: [Setting]

    init(_ sources: [Source]) {
        self.sources = sources
        sections = sources.flatMap { source in
            source.roots.flatMap { root in
                Setting(name: "", value: root, source: source).table(keys: Self.sectionNames)?.members ?? []
            }
        }
    }

    func read() throws(ConfigErrors) -> Configuration {
        var config = Configuration()
        let budgetEntries = entries(of: "budgets")
        let context = ReadingContext()
        for source in sources { source.context = context }
        let feedEntries = ForEach.expand(entries(of: "feeds"))
        let areAllExpanded = context.feeds.isComplete
        context.budgets = names(of: budgetEntries, kind: "budget")
        context.feeds = names(of: feedEntries, kind: "feed")
        if !areAllExpanded { context.feeds.isComplete = false }

        for section in single("daemon") { config.daemon = DaemonSettings.read(section) ?? config.daemon }
        for section in single("translator") { config.translator = TranslatorConfig.read(section) }
        for entry in budgetEntries { config.budgets[entry.name] = BudgetSettings.read(entry) }

        let hostEntries = entries(of: "hosts")
        unique(hostEntries) { $0.lowercased() }
        for entry in hostEntries { config.hosts[entry.name.lowercased()] = HostSettings.read(named: entry) }

        let sinkEntries = entries(of: "sinks")
        names(of: sinkEntries, kind: "sink")
        config.sinks = sinkEntries.compactMap(SinkConfig.read)

        let defaults = FeedDefaults(single("defaults").first)
        var feedReader = FeedReader(retention: config.daemon.retention, sinks: config.sinks, defaults: defaults)
        config.feeds = feedEntries.prefix(Configuration.maxFeeds).compactMap { feedReader.read($0) }
        feedEntries.dropFirst(Configuration.maxFeeds).first?.refuseKey("a config holds 100,000 feeds at most")
        defaults.warnOfUnusedKeys()
        var graphReader = FeedGraphReader(feeds: config.feeds, entries: feedEntries)
        config.graph = graphReader.read()
        for sink in config.sinks {
            sink.warnOfUnknownAlerts(among: config.feeds, entries: sinkEntries)
            sink.warnOfHiddenAlerts(among: config.feeds, entries: sinkEntries)
        }

        limitConnections(in: &config, unlessSetBy: hostEntries)
        if config.daemon.contact == nil { askForContact(config.feeds, entries: feedEntries) }

        let mistakes = inFileOrder(\.mistakes)
        guard mistakes.isEmpty else { throw ConfigErrors(mistakes: mistakes) }
        config.warnings = inFileOrder(\.warnings).map(\.description)
        return config
    }

    /// Gives the host of each service that takes few requests at a time that limit.
    private func limitConnections(in config: inout Configuration, unlessSetBy entries: [Setting]) {
        let setting = entries.filter { $0.value.children.contains { $0.key == "connections" } }
        let alreadySet = Set(setting.map { $0.name.lowercased() })
        for feed in config.feeds where feed.origin == .web {
            guard let connections = feed.recipe.provider.connections else { continue }
            let url = feed.recipe.endpoint(url: feed.url?.reveal(), at: nil, hasKey: feed.apiKey != nil).url
            guard let host = WebAddress(url)?.host, !alreadySet.contains(host) else { continue }
            config.hosts[host, default: HostSettings()].connections = connections
        }
    }

    /// Warns once, at the first feed whose service wants one.
    private func askForContact(_ feeds: [FeedConfig], entries: [Setting]) {
        guard let feed = feeds.first(where: { $0.origin == .web && $0.recipe.provider.needsContact }) else { return }
        entries.first { $0.name == feed.name }?.warn(
            "the terms of \(feed.recipe.provider.name) ask for a way to reach you: set contact in [daemon]")
    }

    /// The tables under a section such as `feeds`, from every file.
    private func entries(of section: String) -> [Setting] {
        sections.filter { $0.name == section }.flatMap { setting -> [Setting] in
            if setting.value.kind == .array {
                setting.refuseKey("write [\(section).NAME] for each, with single brackets")
                return []
            }
            let members = setting.members ?? []
            // Keys right under the section's header are one mistake, not one each.
            if members.contains(where: { $0.value.kind != .table }) {
                setting.refuseKey("each needs a table with a name, as in [\(section).NAME]")
            }
            return members.filter { $0.value.kind == .table }
        }
    }

    /// A section that only one file may have.
    private func single(_ section: String) -> [Setting] {
        let found = sections.filter { $0.name == section }
        unique(found)
        return found
    }

    /// Checks the names that the entries give themselves.
    @discardableResult
    private func names(of entries: [Setting], kind: String) -> Names {
        for entry in entries where !entry.name.isValidName {
            let lookalike = entry.name.firstCause(\.lookalikeCause)
            entry.refuseKey(lookalike ?? "a \(kind)'s name is 1 to 128 of A-Z, a-z, 0-9, \"_\", \"-\" and \".\"")
        }
        return Names(kind: kind, known: unique(entries), isComplete: sources.allSatisfy { !$0.roots.isEmpty })
    }

    /// Refuses each entry whose name an earlier one has.
    @discardableResult
    private func unique(_ entries: [Setting], by key: (String) -> String = { $0 }) -> Set<String> {
        var first = [String: Int](minimumCapacity: entries.count)
        for (index, entry) in entries.enumerated() {
            if let earlier = first[key(entry.name)].map({ entries[$0] }) {
                entry.refuseKey("already defined at \(earlier.source.path):\(earlier.value.keyPosition.line)")
            } else {
                first[key(entry.name)] = index
            }
        }
        return Set(first.keys)
    }

    private func inFileOrder(_ found: (Source) -> [Mistake]) -> [Mistake] {
        sources.flatMap { source in
            // A line of `[defaults]`, or beside `for_each`, is read for many feeds.
            var seen: Set<String> = []
            let distinct = found(source).filter { seen.insert($0.description).inserted }
            return distinct.sorted { ($0.position ?? Position()) < ($1.position ?? Position()) }
        }
    }
}

extension String {
    /// A name of dots alone could not be put in a URL's path.
    fileprivate var isValidName: Bool {
        utf8.count <= 128 && utf8.allSatisfy(\.isNameByte) && !allSatisfy { $0 == "." }
    }
}
