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
}

/// Decides what counts as a change between polls. It holds no state, reads no clock and does no I/O.
///
/// Keep each poll's data with its verdict's ``Verdict/memory``, and pass both to the next comparison.
/// The rules may differ from one comparison to the next.
public struct Comparison: Sendable {
    private let lists: [ListRule]
    private let rules: [Rule]
    private let confirm: Int
    private let retention: Duration
    var defaults = DefaultRules()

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
        let memory = memory.map(Memory.init(json:)) ?? Memory()
        return try compare(reported: memory.reported ?? previous, note: memory.note, new: new, confirm: confirm, time)
    }

    /// The verdict on a reply that holds only what is new: each of its items is an addition.
    func announce(_ news: JSON, at time: Timestamp) throws(PollError) -> Verdict {
        guard news.kind == .array else {
            let (scope, warnings) = try match(in: news)
            let addition = Change(op: .added, label: news.label, new: news)
            return Verdict(changes: scope.isQuiet || news.kind == .null ? [] : [addition], warnings: warnings)
        }
        guard news[0] != nil else { return Verdict() }
        return try compare(reported: [], note: nil, new: news, confirm: 1, time)
    }

    private func compare(
        reported: JSON, note: Note?, new: JSON, confirm: Int, _ time: Timestamp
    ) throws(PollError) -> Verdict {
        let (scope, warnings) = try match(in: new)
        if note == nil, reported.isIdentical(to: new) { return Verdict(warnings: warnings) }

        var walk = Walk(confirm: confirm, time: time, retention: retention)
        let old = Site(value: reported, scope: try match(in: reported).scope)
        let outcome = walk.compare(old, Site(value: new, scope: scope), note: note)
        guard !walk.report.isOverflowing else {
            throw PollError(.limit, "the paths and labels of the changes take over \(Report.textLimit >> 20) MiB")
        }
        return Verdict(
            changes: walk.report.changes, memory: Memory(reported: outcome.held, note: outcome.note).json,
            isConfirming: walk.isConfirming, warnings: warnings)
    }

    /// Finds where the rules apply. Only a user's rule is worth a warning: a provider's may name what a reply lacks.
    private func match(in data: JSON) throws(PollError) -> (scope: Scope, warnings: [String]) {
        var scope = Scope(rules: defaults.rules + rules)
        var warnings: [String] = []
        for (position, rule) in scope.rules.enumerated() {
            let locations = try failingPoll(rule.path.locations(in: data))
            scope.applyRule(position, at: locations)
            if locations.isEmpty, position >= defaults.rules.count {
                warnings.append("the rule path \(rule.path) matches nothing")
            }
        }
        for list in defaults.lists + lists {
            scope.apply(list, at: try failingPoll(list.path.locations(in: data)))
        }
        for list in lists {
            if let warning = Self.warning(for: list, matches: try failingPoll(list.path.values(in: data))) {
                warnings.append(warning)
            }
        }
        return (scope, warnings)
    }

    private static func warning(for list: ListRule, matches: [JSON]) -> String? {
        guard !matches.isEmpty else { return "the list path \(list.path) matches nothing" }
        guard matches.contains(where: { $0.kind == .array }) else { return "the list path \(list.path) is not a list" }
        let items = matches.lazy.flatMap(\.eachElement)
        guard let key = list.key, items.contains(where: { _ in true }), items.allSatisfy({ $0.key(key) == nil }) else {
            return nil
        }
        return "no item of the list \(list.path) has the key \"\(key)\""
    }
}
