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

    /// Whether one of the feed's inputs is stale, or one of theirs.
    func hasStaleInput(_ name: String) -> Bool {
        var seen: Set<String> = []
        var unvisited = inputs(of: name)
        while let input = unvisited.popLast() {
            guard seen.insert(input.config.name).inserted else { continue }
            if input.isStaleItself { return true }
            unvisited += inputs(of: input.config.name)
        }
        return false
    }

    /// Whether the feed is paused or failing, and an input has had new data since it last succeeded.
    func isLeftBehind(_ feed: FeedRunner) -> Bool {
        guard feed.state == .paused || feed.state == .failing else { return false }
        guard let succeededAt = feed.succeededAt else { return true }
        return inputs(of: feed.config.name).contains { input in
            input.correctedRecord.versionTime.map { $0 > succeededAt } ?? false
        }
    }

    private func inputs(of name: String) -> [FeedRunner] { groups[name]?.inputs(of: name) ?? [] }

    /// The derived feeds that are joined to this one by way of other derived feeds, and itself.
    private func connected(to name: String, in graph: FeedGraph) -> [String] {
        var found = [name]
        var seen: Set = [name]
        var next = 0
        while next < found.count {
            let neighbours = (graph.inputs[found[next]] ?? []) + (readers[found[next]] ?? [])
            found += neighbours.filter { graph.inputs[$0] != nil && seen.insert($0).inserted }
            next += 1
        }
        return found
    }

    private static func member(_ name: String, in graph: FeedGraph, of engine: Engine) -> DerivedGroup.Member? {
        guard let feed = engine.feed(named: name), let level = graph.levels[name] else { return nil }
        return DerivedGroup.Member(feed: feed, inputs: (graph.inputs[name] ?? []).compactMap(engine.feed), level: level)
    }
}
