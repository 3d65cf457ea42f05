/// Works out what each `from` names, once all feeds are read, and refuses what could never be computed.
struct FeedGraphReader {
    private static let maxLevels = 32
    private static let maxLinks = 1_000_000

    /// The derived feeds, in the order of the files.
    private let feeds: [FeedConfig]
    /// The `from` of each, for messages.
    private var settings: [String: Setting] = [:]
    private var graph = FeedGraph()

    init(feeds all: [FeedConfig], entries: [Setting]) {
        feeds = all.filter { $0.origin == .feeds }
        let names = Set(feeds.map(\.name))
        guard !names.isEmpty else { return }
        for entry in entries where names.contains(entry.name) {
            settings[entry.name] = entry.member(named: "from")
        }
    }

    mutating func read() -> FeedGraph {
        var links = 0
        for feed in feeds {
            guard let setting = settings[feed.name] else { continue }
            let inputs = Self.inputs(of: feed, namedBy: setting)
            links += inputs.count
            guard links <= Self.maxLinks else {
                setting.refuse("all derived feeds together may have 1,000,000 inputs at most")
                return FeedGraph()
            }
            graph.inputs[feed.name] = inputs
        }
        assignLevels()
        refuseCycles()
        if let tooDeep = feeds.first(where: { graph.levels[$0.name] == Self.maxLevels + 1 }) {
            settings[tooDeep.name]?.refuse("derived feeds may be built on each other \(Self.maxLevels) deep at most")
        }
        return graph
    }

    private static func inputs(of feed: FeedConfig, namedBy setting: Setting) -> [String] {
        var seen: Set<String> = []
        return feed.from.flatMap { pattern in
            var names = setting.source.context.feedNames(matching: pattern)
            // So that `chart-all` can be made of `chart-*`.
            if pattern.isGlob {
                if names == [feed.name] { setting.refuse("\"\(pattern)\" matches no feed but this one") }
                names.removeAll { $0 == feed.name }
            }
            return names.filter { seen.insert($0).inserted }
        }
    }

    /// A feed gets its level once all its inputs have theirs. That leaves out those in a cycle, or built on one.
    private mutating func assignLevels() {
        var readers: [String: [String]] = [:]
        var inputsLeft: [String: Int] = [:]
        for (name, inputs) in graph.inputs {
            let derived = inputs.filter { graph.inputs[$0] != nil }
            inputsLeft[name] = derived.count
            for input in derived { readers[input, default: []].append(name) }
        }
        var ready = inputsLeft.filter { $0.value == 0 }.map(\.key)
        var level = 1
        while !ready.isEmpty {
            var next: [String] = []
            for name in ready {
                graph.levels[name] = level
                for reader in readers[name] ?? [] {
                    inputsLeft[reader, default: 1] -= 1
                    if inputsLeft[reader] == 0 { next.append(reader) }
                }
            }
            ready = next
            level += 1
        }
    }

    /// Each feed without a level has an input without one, so following those leads into a cycle.
    private func refuseCycles() {
        func isUnresolved(_ name: String) -> Bool { graph.inputs[name] != nil && graph.levels[name] == nil }
        var visited: Set<String> = []
        for feed in feeds where isUnresolved(feed.name) {
            var path: [String] = []
            var current = feed.name
            while visited.insert(current).inserted {
                path.append(current)
                current = graph.inputs[current]?.first(where: isUnresolved) ?? current
            }
            // Otherwise the path has led to a cycle that was told of already.
            guard let start = path.firstIndex(of: current) else { continue }
            let cycle = path[start...]
            let steps = cycle.prefix(10) + (cycle.count > 10 ? ["…"] : []) + [current]
            settings[current]?.refuse(
                "a feed cannot be made of itself, and this is a cycle: \(steps.joined(separator: " → "))")
        }
    }
}
