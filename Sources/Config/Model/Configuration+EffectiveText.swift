extension Configuration {
    /// The config as TOML, with the defaults filled in and the secrets masked.
    package var effectiveText: String {
        var tables: [String] = []
        func add(_ section: String, _ name: String?, _ members: [Written.Member]) {
            let header = name.map { "\(section).\(Written.key($0))" } ?? section
            tables.append("[\(header)]\n" + Written.lines(members, showing: .masks))
        }
        add("daemon", nil, daemon.written)
        for (name, host) in hosts.sorted(by: { $0.key < $1.key }) { add("hosts", name, host.written) }
        for (name, budget) in budgets.sorted(by: { $0.key < $1.key }) { add("budgets", name, budget.written) }
        for feed in feeds { add("feeds", feed.name, feed.written) }
        for sink in sinks { add("sinks", sink.name, sink.written) }
        if let translator { add("translator", nil, translator.written) }
        return tables.joined(separator: "\n")
    }
}
