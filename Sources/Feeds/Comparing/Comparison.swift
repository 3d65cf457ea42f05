import Documents
import Timekeeping

/// What a comparison found, and what the next one must be given.
public struct Verdict: Sendable {
    /// What is worth reporting. Of over 200,000 changes, those of each large list or object are one, with
    /// ``Change/counts``. Each read makes the array anew.
    public var changes: [Change] {
        get { Array(events.joined()) }
        set { events = newValue.isEmpty ? [] : [ChangeList(newValue)] }
    }
    /// The changes, by the event that tells them. Only a window or a `delta` reply can need more than one.
    package var events: [ChangeList] = []
    /// What the next comparison needs beside the data itself, such as last reported values. Nil if that is nothing.
    public var memory: JSON?
    /// Whether a change awaits confirmation, so that the next poll must be compared even if its data is the same.
    public var isConfirming = false
    /// The rules that match nothing, and are probably mistyped.
    public var warnings: [String] = []
    /// Whether a comparison that had to be brief gave up. It then says nothing else.
    package var isCutShort = false
    /// What to do with the records of windows, if those are stored apart.
    package var windows = WindowWork()
}

/// Learns about a feed's data from its comparisons.
protocol ComparisonObserver: AnyObject {
    /// Two versions of a list differ. `trail` leads to it.
    func comparing(_ old: Site, with new: Site, at trail: [Crumb])
    func found(_ change: Change, at trail: [Crumb])
}

/// Decides what counts as a change between polls. It holds no state, reads no clock and does no I/O.
///
/// Keep each poll's data with its verdict's ``Verdict/memory``, and pass both to the next comparison.
/// The rules may differ from one comparison to the next.
public struct Comparison: Sendable {
    var lists: [ListRule]
    var rules: [Rule]
    private let confirm: Int
    private let retention: Duration
    var defaults = DefaultRules()
    /// Whether the data is made from XML, where an element is a list only while it repeats.
    package var readsXML = false
    /// The paths that readers of the events pick changes by. A list stays a sequence if one names an item's index.
    package var watchedPaths: [Pointer] = []
    /// If set, what leaves a window is stored apart from the memory, and this has been read of each window.
    var departures: [Int: KnownDepartures]?
    /// Whether to give up after a few milliseconds' work.
    var mustBeBrief = false
    /// Nil for those that suit the size of the data.
    var limits: ComparisonLimits?

    /// Creates a comparison.
    /// - Parameters:
    ///   - lists: How the items of lists are matched.
    ///   - rules: Which changes are worth reporting.
    ///   - confirm: How many polls in a row must show a change before it is reported.
    ///   - retention: How long a window remembers an item that left it.
    public init(
        lists: [ListRule] = [], rules: [Rule] = [], confirm: Int = 1, retention: Duration = .seconds(90 * 86_400)
    ) {
        self.lists = lists
        self.rules = rules
        self.confirm = confirm
        self.retention = retention
    }

    /// The verdict on the first data, which has no changes but may have warnings.
    public func begin(with data: JSON) -> Verdict {
        do {
            return Verdict(warnings: try match(in: data).warnings)
        } catch {
            return Verdict(warnings: [error.message])
        }
    }

    /// The verdict on `new`, given the last poll's data and the memory in that poll's verdict.
    /// - Throws: A failure of kind `limit`, if a rule's path, a window's changes or the memory would be too costly.
    public func compare(previous: JSON, memory: JSON?, new: JSON, at time: Timestamp) throws(PollError) -> Verdict {
        try compare(previous: previous, memory: memory, new: new, at: time, observer: nil)
    }

    func compare(
        previous: JSON, memory: JSON?, new: JSON, at time: Timestamp, observer: (any ComparisonObserver)?
    ) throws(PollError) -> Verdict {
        var savings = Savings()
        while true {
            // Read anew, since a walk changes the notes.
            let memory = memory.map(Memory.init(json:)) ?? Memory()
            let reported = memory.reported ?? previous
            var walk = makeWalk(from: reported, to: new, confirm: confirm, at: time)
            walk.report.observer = observer
            walk.savings = savings
            if let verdict = try compare(reported: reported, note: memory.note, new: new, with: &walk) {
                return verdict
            }
            guard savings.increase(afterCrowdAt: walk.crowdedPath ?? [], waitsToConfirm: confirm > 1) else {
                throw Self.tooMuchToRemember
            }
        }
    }

    /// The verdict on a reply that holds only what is new: each of its items is an addition.
    func announce(_ news: JSON, at time: Timestamp) throws(PollError) -> Verdict {
        guard news.kind == .array else {
            let (scope, warnings) = try match(in: news)
            if scope.isQuiet || news.kind == .null { return Verdict(warnings: warnings) }
            let addition = Change(op: .added, label: news.label, new: news)
            return Verdict(events: [ChangeList([addition])], warnings: warnings)
        }
        guard news[0] != nil else { return Verdict() }
        var walk = makeWalk(from: [], to: news, confirm: 1, at: time)
        walk.report.isInWindow = true
        guard let verdict = try compare(reported: [], note: nil, new: news, with: &walk) else {
            throw Self.tooMuchToRemember
        }
        return verdict
    }

    private static let tooMuchToRemember = PollError(
        .limit, "too many values have `levels` or a window to remember; narrow the path that names them")

    private func makeWalk(from old: JSON, to new: JSON, confirm: Int, at time: Timestamp) -> Walk {
        let limits = limits ?? ComparisonLimits(dataSize: max(old.byteCount, new.byteCount))
        var walk = Walk(confirm: confirm, time: time, retention: retention, readsXML: readsXML, limits: limits)
        walk.mustBeBrief = mustBeBrief
        return walk
    }

    /// Nil if there is too much to note for the next comparison.
    private func compare(reported: JSON, note: Note?, new: JSON, with walk: inout Walk) throws(PollError) -> Verdict? {
        let (scope, warnings) = try match(in: new)
        if note == nil, reported.isIdentical(to: new) { return Verdict(warnings: warnings) }

        walk.rootElement = readsXML ? new.rootElement : nil
        let old = Site(value: reported, scope: try match(in: reported).scope)
        walk.archive = departures.map { WindowArchive(known: $0, root: note, at: walk.time, retention: retention) }
        let outcome = walk.compareHere(old, Site(value: new, scope: scope), note: note)
        guard !walk.isCutShort else { return Verdict(isCutShort: true) }
        guard !walk.report.isOverflowing else { throw PollError(.limit, walk.report.overflow) }
        guard !walk.budget.isSpent else { return nil }
        let windows = walk.archive?.close(outcome.note) ?? WindowWork()
        return Verdict(
            events: walk.report.finish(), memory: Memory(reported: outcome.held, note: outcome.note).json,
            isConfirming: walk.isConfirming, warnings: warnings, windows: windows)
    }

    /// Finds where the rules apply. Only a user's rule is worth a warning: a provider's may name what a reply lacks.
    func match(in data: JSON) throws(PollError) -> (scope: Scope, warnings: [String]) {
        let allRules = defaults.rules + rules
        let allLists = defaults.lists + lists
        if allRules.isEmpty, allLists.isEmpty, watchedPaths.isEmpty { return (Scope(), []) }

        var builder = RuleMap.Builder(rules: allRules)
        var warnings: [String] = []
        for (position, rule) in allRules.enumerated() {
            let matches = try matches(of: rule.path, in: data)
            builder.applyRule(position, to: matches)
            if matches.isEmpty, position >= defaults.rules.count {
                warnings.append("the rule path \(rule.path) matches nothing")
            }
        }
        for (position, list) in allLists.enumerated() {
            let matches = try matches(of: list.path, in: data)
            builder.apply(RuleMap.Settings(list: list), to: matches)
            if position >= defaults.lists.count, let warning = warning(for: list, matches: matches) {
                warnings.append(warning)
            }
        }
        let indexed = RuleMap.Settings(isIndexed: true)
        for path in (rules.map(\.path) + lists.map(\.path)).flatMap(\.pathsToIndexedLists) {
            builder.apply(indexed, to: try matches(of: path, in: data))
        }
        for pointer in watchedPaths {
            // A path through a lone element names it by its place, just as an index would.
            let stops = pointer.stops(in: data).filter { $0.isLeftByIndex || (readsXML && $0.value.kind == .object) }
            builder.apply(indexed, to: stops.map(\.value))
        }
        return (Scope(builder.map(of: data)), warnings)
    }

    private func matches(of path: JSONPath, in data: JSON) throws(PollError) -> [JSON] {
        try failingPoll(readsXML ? path.values(inElements: data) : path.matches(in: data))
    }

    func values(of path: JSONPath, in data: JSON) throws(PollError) -> [JSON] {
        try failingPoll(readsXML ? path.values(inElements: data) : path.values(in: data))
    }

    func locations(of path: JSONPath, in data: JSON) throws(PollError) -> [[Step]] {
        try failingPoll(readsXML ? path.locations(inElements: data) : path.locations(in: data))
    }

    private func warning(for list: ListRule, matches: [JSON]) -> String? {
        guard !matches.isEmpty else { return "the list path \(list.path) matches nothing" }
        guard readsXML || matches.contains(where: { $0.kind == .array }) else {
            return "the list path \(list.path) is not a list"
        }
        guard let key = list.declaredKey, !key.isWholeItem else { return nil }
        let items = matches.lazy.flatMap(\.eachElement)
        let hasItems = items.contains { _ in true }
        guard hasItems, items.allSatisfy({ key.values(in: $0) == nil }) else { return nil }
        let names = key.names.map { "\"\($0)\"" }.joined(separator: " with ")
        return "no item of the list \(list.path) has the key \(names)"
    }
}
