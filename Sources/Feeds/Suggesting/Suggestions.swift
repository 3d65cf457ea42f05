import Documents
import Timekeeping

/// What a feed's config could gain, going by its past: a key for each list, and quiet rules for what is noise.
///
/// Noise is made quiet and not ignored, since that keeps the data and does not start the feed afresh.
package struct Suggestions: Sendable {
    /// Gives each version of a feed's data to the visitor, the oldest first.
    package typealias Replay = (_ visit: (_ data: JSON, _ time: Timestamp) throws -> Void) throws -> Void

    /// How much a config reports over the versions.
    package struct Count: Equatable, Sendable {
        package var events = 0
        package var changes = 0
    }

    /// One entry for `lists` or `rules`. Its effect is on top of the entries before it, lists first.
    package struct Entry<Value: Sendable>: Sendable {
        package let value: Value
        /// What to know before taking it, in a few words.
        package let remark: String
        package let before: Count
        package let after: Count
    }

    /// Each entry costs a comparison of every version.
    private static let maxEntries = 12

    package private(set) var lists: [Entry<ListRule>] = []
    package private(set) var rules: [Entry<Rule>] = []
    /// The first few paths that changed in every version, and that only a person can tell from news.
    package private(set) var restless: [JSONPath] = []
    package private(set) var versionCount = 0
    /// With the config as it is.
    package private(set) var before = Count()
    /// With every entry.
    package var after: Count { rules.last?.after ?? lists.last?.after ?? before }
    package var isEmpty: Bool { lists.isEmpty && rules.isEmpty }

    /// The feed's own, which the TOML repeats.
    let comparison: Comparison

    /// Calls `replay` three times at most, and holds no more than two versions at a time.
    /// - Throws: What `replay` throws, or a `PollError` if a version is too costly to compare.
    package init(for recipe: Recipe, replay: Replay) throws {
        comparison = recipe.comparison
        // What a server sends as only the new is never compared with anything.
        guard !recipe.options.delta else { return }

        let keySurvey = try surveyKeys(replay)
        let keyed = keySurvey.keys.prefix(Self.maxEntries).compactMap { shape, key in
            shape.path.map { path in
                var list = ListRule(path: path)
                list.keying = .by(key)
                return list
            }
        }
        let noise = try surveyNoise(replay, lists: keyed, keys: keySurvey)
        try measure(replay, lists: keyed, noise: noise)
        lists.removeAll { entry in
            entry.before == entry.after && entry.value.declaredKey.map(keySurvey.isWellNamed) != true
        }
    }

    private mutating func surveyKeys(_ replay: Replay) throws -> KeySurvey {
        let survey = KeySurvey()
        var trial = Trial(comparison)
        try replay { data, time in
            versionCount += 1
            try trial.take(data, at: time, observer: survey)
        }
        before = trial.count
        if let last = trial.previous {
            survey.addUnchangedLists(in: Site(value: last, scope: try comparison.match(in: last).scope))
        }
        return survey
    }

    private mutating func surveyNoise(_ replay: Replay, lists: [ListRule], keys: KeySurvey) throws -> [(Rule, Noise)] {
        var trial = Trial(comparison)
        trial.comparison.lists += lists
        let survey = NoiseSurvey(comparison: comparison, keys: keys)
        var wanted: Set<[String]> = []
        try replay { data, time in
            let isFirst = trial.previous == nil
            try trial.take(data, at: time, observer: survey)
            if !isFirst { try survey.finish(data: data) }
            wanted.formUnion(try wantedPlaces(in: data))
        }
        func isWanted(_ shape: Shape) -> Bool { wanted.contains { shape.names.starts(with: $0) } }
        restless = survey.restless.filter { !isWanted($0) }.prefix(3).compactMap(\.path)
        let findings = survey.findings.filter { !isWanted($0.shape) }
        // A wildcard could reach into what is wanted.
        let general = wanted.isEmpty ? Self.merged(findings) : findings
        return general.prefix(Self.maxEntries).compactMap { shape, noise in
            shape.path.map { (Rule(path: $0, quiet: true), noise) }
        }
    }

    /// Where records are the members of an object, one path with a wildcard serves them all.
    private static func merged(_ findings: [(shape: Shape, noise: Noise)]) -> [(shape: Shape, noise: Noise)] {
        let groups = Dictionary(grouping: findings, by: \.shape.inEverySibling)
        var seen: Set<Shape> = []
        return findings.compactMap { finding in
            let general = finding.shape.inEverySibling
            guard groups[general, default: []].count >= 3, finding.noise != .time else { return finding }
            return seen.insert(general).inserted ? (general, finding.noise) : nil
        }
    }

    /// Where the feed's own rules ask to hear of changes.
    private func wantedPlaces(in data: JSON) throws(PollError) -> [[String]] {
        var places: [[String]] = []
        for rule in comparison.rules where rule.quiet == false || rule.levels != nil {
            places += try comparison.locations(of: rule.path, in: data).map { Shape($0).names }
        }
        return places
    }

    /// Replays the versions with the first entry, with the first two, and so on.
    private mutating func measure(_ replay: Replay, lists newLists: [ListRule], noise: [(Rule, Noise)]) throws {
        var trials: [Trial] = []
        var growing = comparison
        for list in newLists {
            growing.lists.append(list)
            trials.append(Trial(growing))
        }
        for (rule, _) in noise {
            growing.rules.append(rule)
            trials.append(Trial(growing))
        }
        guard !trials.isEmpty else { return }
        try replay { data, time in
            for position in trials.indices { try trials[position].take(data, at: time, observer: nil) }
        }

        for (list, trial) in zip(newLists, trials) {
            let remark = "order then counts only if ranked"
            lists.append(Entry(value: list, remark: remark, before: after, after: trial.count))
        }
        for ((rule, kind), trial) in zip(noise, trials.dropFirst(newLists.count)) where trial.count != after {
            rules.append(Entry(value: rule, remark: kind.remark, before: after, after: trial.count))
        }
    }
}

/// One config's way through the versions.
private struct Trial {
    var comparison: Comparison
    private(set) var previous: JSON?
    private(set) var count = Suggestions.Count()
    private var memory: JSON?

    init(_ comparison: Comparison) {
        self.comparison = comparison
    }

    mutating func take(_ data: JSON, at time: Timestamp, observer: (any ComparisonObserver)?) throws(PollError) {
        defer { previous = data }
        guard let previous else { return }
        let verdict = try comparison.compare(
            previous: previous, memory: memory, new: data, at: time, observer: observer)
        memory = verdict.memory
        count.events += verdict.events.count
        count.changes += verdict.events.reduce(0) { $0 + $1.count }
    }
}

extension Noise {
    fileprivate var remark: String {
        switch self {
        case .clock, .time: "a timestamp that moves when nothing else does"
        case .timing: "a timing or an uptime"
        case .requestID: "an id that is new in every reply"
        case .rowNumber: "a row number"
        }
    }
}
