import Documents
import Timekeeping

/// What the next comparison must know about one value.
struct Outcome {
    /// The value as reported, if a threshold or `confirm` holds it back from the new one.
    var held: JSON?
    var note: Note?

    /// The new value is the reported one, and there is nothing to remember.
    static var settled: Outcome { Outcome() }
}

/// One pass over the last reported data and the new data, side by side.
struct Walk {
    var confirm: Int
    let time: Timestamp
    let retention: Duration
    let readsXML: Bool
    /// The name of the XML element that holds the whole document, if the data starts with one.
    var rootElement: JSON?
    /// Set if what leaves a window is stored apart from the notes.
    var archive: WindowArchive?
    var report: Report
    var budget: NoteBudget
    var savings = Savings()
    /// The innermost value that took most of the budget, once that is spent.
    var crowdedPath: [String]?
    var mustBeBrief = false
    var effort = Effort()
    private(set) var isConfirming = false

    init(confirm: Int, time: Timestamp, retention: Duration, readsXML: Bool, limits: ComparisonLimits) {
        self.confirm = confirm
        self.time = time
        self.retention = retention
        self.readsXML = readsXML
        report = Report(limits: limits)
        budget = NoteBudget(limits)
    }

    var isCutShort: Bool { mustBeBrief && effort.spent + report.effort.spent > Effort.brief }

    /// Whether a limit has been passed, so that nothing which is found from now on will be used.
    var isAbandoned: Bool { isCutShort || budget.isSpent || report.isOverflowing }

    mutating func compare(_ old: Site, _ new: Site, note: Note?) -> Outcome {
        let isAllQuiet = new.scope.isQuiet && !new.scope.hasRulesBelow && !old.scope.hasRulesBelow
        // A window goes on remembering while it is quiet.
        if isAllQuiet, note == nil { return .settled }
        effort.spendOnValue()
        if readsXML, let outcome = compareElements(old, new, note: note) { return outcome }
        switch (old.value.kind, new.value.kind) {
        case (.object, .object): return compareObjects(old, new, note: note)
        case (.array, .array): return compareLists(old, new, note: note)
        default: return compareValues(old.value, new, note: note)
        }
    }

    mutating func compare(_ old: Site, _ new: Site, note: Note?, at crumb: Crumb) -> Outcome {
        report.enter(crumb)
        defer { report.leave() }
        let outcome = compareHere(old, new, note: note)
        if let note = outcome.note {
            let pathSize = note.saysNothingOfItself ? 0 : report.trailSize
            budget.spendOnNote(pathSize: pathSize)
            effort.spendOnChange(textSize: pathSize)
        }
        return outcome
    }

    /// Counts this poll towards confirming a difference. Gives the count to remember, or nil if it is time to report.
    mutating func wait(after polls: Int?) -> Int? {
        let polls = (polls ?? 0) + 1
        guard polls < confirm else { return nil }
        isConfirming = true
        let pathSize = report.trailSize
        budget.spendOnWait(pathSize: pathSize)
        effort.spendOnChange(textSize: pathSize)
        return polls
    }

    /// Reports that a value is gone, or gives the note with which to keep it until that is confirmed.
    mutating func remove(_ old: Site, note: Note?, rank: Int? = nil, label: String? = nil, at crumb: Crumb) -> Note? {
        guard !old.scope.isQuiet else { return nil }
        guard let polls = wait(after: note?.polls) else {
            report.add(Change(op: .removed, label: label, old: old.value, from: rank), at: crumb)
            return nil
        }
        let kept = note ?? Note()
        kept.polls = polls
        return kept
    }

    private mutating func compareValues(_ old: JSON, _ new: Site, note: Note?) -> Outcome {
        guard !new.scope.isQuiet else { return .settled }
        if new.scope.isCovered, let reported = old.numeric, let number = new.value.numeric {
            return compareNumbers((old, reported), (new.value, number), in: new.scope, note: note)
        }
        guard old != new.value else { return .settled }
        guard let polls = wait(after: note?.polls) else {
            report.add(Change(op: .changed, old: old, new: new.value))
            return .settled
        }
        let kept = note ?? Note()
        kept.polls = polls
        return Outcome(held: old, note: kept)
    }
}
