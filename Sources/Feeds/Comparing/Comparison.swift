import Documents
import Timekeeping

/// What a comparison found, and what the next one must be given.
public struct Verdict: Sendable {
    /// What is worth reporting.
    public var changes: [Change] = []
    /// What the next comparison needs beside the data itself, such as last reported values. Nil if that is nothing.
    public var memory: JSON?
    /// Whether a change awaits confirmation, so that the next poll must be compared even if its data is the same.
    public var isConfirming = false
    /// The rules that match nothing, and are probably mistyped.
    public var warnings: [String] = []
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
    /// If set, what leaves a window is stored apart from the memory, and these are the records that have been read.
    var departures: [WindowKey: [DepartureRecord]]?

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
    /// - Throws: A failure of kind `limit`, if a rule's path or the list of changes would be too costly.
    public func compare(previous: JSON, memory: JSON?, new: JSON, at time: Timestamp) throws(PollError) -> Verdict {
        try compare(previous: previous, memory: memory, new: new, at: time, observer: nil)
    }

    func compare(
        previous: JSON, memory: JSON?, new: JSON, at time: Timestamp, observer: (any ComparisonObserver)?
    ) throws(PollError) -> Verdict {
        let memory = memory.map(Memory.init(json:)) ?? Memory()
        var walk = Walk(confirm: confirm, time: time, retention: retention, readsXML: readsXML)
        walk.report.observer = observer
        return try compare(reported: memory.reported ?? previous, note: memory.note, new: new, with: &walk)
    }

    /// The verdict on a reply that holds only what is new: each of its items is an addition.
    func announce(_ news: JSON, at time: Timestamp) throws(PollError) -> Verdict {
        guard news.kind == .array else {
            let (scope, warnings) = try match(in: news)
            let addition = Change(op: .added, label: news.label, new: news)
            return Verdict(changes: scope.isQuiet || news.kind == .null ? [] : [addition], warnings: warnings)
        }
        guard news[0] != nil else { return Verdict() }
        var walk = Walk(confirm: 1, time: time, retention: retention, readsXML: readsXML)
        return try compare(reported: [], note: nil, new: news, with: &walk)
    }

    private func compare(reported: JSON, note: Note?, new: JSON, with walk: inout Walk) throws(PollError) -> Verdict {
        let (scope, warnings) = try match(in: new)
        if note == nil, reported.isIdentical(to: new) { return Verdict(warnings: warnings) }

        walk.rootElement = readsXML ? new.rootElement : nil
        let old = Site(value: reported, scope: try match(in: reported).scope)
        let archive = departures.map { WindowArchive(opening: note, known: $0, at: walk.time, retention: retention) }
        let outcome = walk.compare(old, Site(value: new, scope: scope), note: note)
        let windows = archive?.close(outcome.note) ?? WindowWork()
        guard !walk.report.isOverflowing else {
            throw PollError(.limit, "the paths and labels of the changes take over \(Report.textLimit >> 20) MiB")
        }
        return Verdict(
            changes: walk.report.changes, memory: Memory(reported: outcome.held, note: outcome.note).json,
            isConfirming: walk.isConfirming, warnings: warnings, windows: windows)
    }

    /// Finds where the rules apply. Only a user's rule is worth a warning: a provider's may name what a reply lacks.
    func match(in data: JSON) throws(PollError) -> (scope: Scope, warnings: [String]) {
        var scope = Scope(rules: defaults.rules + rules)
        var warnings: [String] = []
        for (position, rule) in scope.rules.enumerated() {
            let locations = try locations(of: rule.path, in: data)
            scope.applyRule(position, at: locations)
            if locations.isEmpty, position >= defaults.rules.count {
                warnings.append("the rule path \(rule.path) matches nothing")
            }
        }
        for list in defaults.lists + lists {
            scope.apply(list, at: try locations(of: list.path, in: data))
        }
        for path in (rules.map(\.path) + lists.map(\.path)).flatMap(\.pathsToIndexedLists) {
            scope.markIndexed(at: try locations(of: path, in: data))
        }
        for pointer in watchedPaths {
            // A path through a lone element names it by its place, just as an index would.
            let stops = pointer.stops(in: data).filter { $0.isLeftByIndex || (readsXML && $0.value.kind == .object) }
            scope.markIndexed(at: stops.map(\.location))
        }
        for list in lists {
            if let warning = warning(for: list, matches: try values(of: list.path, in: data)) {
                warnings.append(warning)
            }
        }
        return (scope, warnings)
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
