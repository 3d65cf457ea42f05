/// The keys of `[defaults]`, which each feed takes unless it has its own, or could not act on them.
final class FeedDefaults {
    /// These say which feed it is.
    private static let ownKeys = ["url", "command", "file", "from", "for_each"]
    /// A feed that has one of these has chosen against the default.
    private static let rivals = [
        "every": ["cron", "long_poll"], "cron": ["every", "long_poll"], "long_poll": ["every", "cron", "pages"],
        "stream": ["every", "cron", "long_poll", "pages"],
        "select": ["fields"], "fields": ["select"], "unix_socket": ["proxy"],
        "place": ["latitude", "longitude"], "latitude": ["place"], "longitude": ["place"],
    ]

    private var settings: [Setting] = []
    private var usedKeys: Set<String> = []

    init(_ section: Setting?) {
        let keys = FeedConfig.reference.map(\.name)
        guard var table = section?.table(keys: keys) else { return }
        for key in Self.ownKeys { table.remove(key, because: "cannot be a default, since it says which feed it is") }
        settings = table.members.filter { keys.contains($0.name) }
        for index in settings.indices { settings[index].isDefault = true }
    }

    /// Reads a feed's table with the defaults added.
    ///
    /// Only the reading knows which keys have no effect beside which. A default that it refuses for that reason is no
    /// mistake: the feed is read again without it.
    func apply<Feed>(to table: Table, reading read: (Table) -> Feed) -> Feed {
        guard !settings.isEmpty else { return read(table) }
        let context = table.setting.source.context
        var offered = settings.filter { setting in
            !table.has(setting.name) && Self.rivals[setting.name]?.contains(where: table.has) != true
        }
        while true {
            context.idleDefaults = []
            var whole = table
            whole.add(offered)
            let feed = read(whole)
            let count = offered.count
            offered.removeAll { context.idleDefaults.contains($0.name) }
            guard offered.count == count else { continue }
            for setting in offered { usedKeys.insert(setting.name) }
            return feed
        }
    }

    /// Their values have not been checked either.
    func warnOfUnusedKeys() {
        for setting in settings where !usedKeys.contains(setting.name) { setting.warn("no feed takes this default") }
    }
}
