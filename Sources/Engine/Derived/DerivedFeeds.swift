import Config

/// The feeds that are made of other feeds. It tells their groups what has happened to their inputs.
final class DerivedFeeds {
    /// By the name of each member.
    private var groups: [String: DerivedGroup] = [:]
    /// For each input, the derived feeds that read it.
    private var readers: [String: [String]] = [:]

    /// Moves to a new config, whose feeds the engine has by now.
    func adopt(_ graph: FeedGraph, engine: Engine) {
        let distinct = Dictionary(groups.values.map { (ObjectIdentifier($0), $0) }) { first, _ in first }
        let unanswered = distinct.values.flatMap { $0.stop() }
        groups = [:]
        readers = [:]
        let names = engine.feeds.map(\.config.name).filter { graph.inputs[$0] != nil }
        for name in names {
            for input in graph.inputs[name] ?? [] { readers[input, default: []].append(name) }
        }
        for name in names where groups[name] == nil {
            let connected = connected(to: name, in: graph)
            let group = DerivedGroup(connected.compactMap { Self.member($0, in: graph, of: engine) }, engine: engine)
            for member in connected { groups[member] = group }
        }
        for (feed, completion) in unanswered { feed.refresh(completion: completion) }
    }

    /// Nil for a feed that is not derived.
    func group(of name: String) -> DerivedGroup? { groups[name] }

    func inputDidChange(_ name: String) {
        for reader in readers[name] ?? [] { groups[reader]?.wake(reader, for: name) }
    }

    /// After a pause, a resume, a reset or a new config.
    func feedWasEdited(_ name: String) {
        groups[name]?.wake(name, for: name)
        inputDidChange(name)
    }

    /// Tells the feeds that are made of this one, at any remove, that it has stored something.
    func feedDidStore(_ name: String, engine: Engine) {
        guard readers[name] != nil else { return }
        for reader in reachable(from: name, by: { readers[$0] ?? [] }) {
            engine.feed(named: reader)?.watcher?.inputDidStore()
        }
    }

    /// The feed's inputs, and theirs.
    func allInputs(of name: String) -> [FeedRunner] {
        let members = [name] + reachable(from: name) { inputs(of: $0).map(\.config.name).filter { groups[$0] != nil } }
        var seen: Set<String> = []
        return members.flatMap(inputs).filter { seen.insert($0.config.name).inserted }
    }

    /// Whether the feed is paused or failing, and an input has had new data since it last succeeded.
    func isLeftBehind(_ name: String, with record: FeedRecord) -> Bool {
        guard record.state == .paused || record.state == .failing else { return false }
        guard let succeededAt = record.succeededAt else { return true }
        return inputs(of: name).contains { input in
            input.correctedRecord.versionTime.map { $0 > succeededAt } ?? false
        }
    }

    private func inputs(of name: String) -> [FeedRunner] { groups[name]?.inputs(of: name) ?? [] }

    /// The derived feeds that are joined to this one by way of other derived feeds, and itself.
    private func connected(to name: String, in graph: FeedGraph) -> [String] {
        let others = reachable(from: name) { member in
            ((graph.inputs[member] ?? []) + (readers[member] ?? [])).filter { graph.inputs[$0] != nil }
        }
        return [name] + others
    }

    /// The other feeds that one or more steps lead to.
    private func reachable(from name: String, by neighbours: (String) -> [String]) -> [String] {
        var found = [name]
        var seen: Set = [name]
        var next = 0
        while next < found.count {
            found += neighbours(found[next]).filter { seen.insert($0).inserted }
            next += 1
        }
        return Array(found.dropFirst())
    }

    private static func member(_ name: String, in graph: FeedGraph, of engine: Engine) -> DerivedGroup.Member? {
        guard let feed = engine.feed(named: name), let level = graph.levels[name] else { return nil }
        return DerivedGroup.Member(feed: feed, inputs: (graph.inputs[name] ?? []).compactMap(engine.feed), level: level)
    }
}
