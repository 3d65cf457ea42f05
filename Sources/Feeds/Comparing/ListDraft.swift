import Documents

/// The list as reported, while a comparison builds it: the new list, but for what is held back or unconfirmed.
struct ListDraft {
    /// An item of the middle. A list may have millions, so what few of them need is kept apart, in `Lag`.
    struct Entry {
        fileprivate var lag: Lag?
        private let positions: (index: Int32, origin: Int32)
        /// Whether it is reported just as it was in the old list.
        fileprivate var holdsOld = false
        /// Whether it kept its order, so that items which wait at their old places can be put back around it.
        fileprivate var isAnchor: Bool
        /// Whether its removal or move is unconfirmed.
        fileprivate var waitsAtOldPlace = false

        fileprivate init(index: Int?, origin: Int?) {
            positions = (Int32(index ?? -1), Int32(origin ?? -1))
            isAnchor = index != nil && origin != nil
        }

        var index: Int? { positions.index < 0 ? nil : Int(positions.index) }
        var origin: Int? { positions.origin < 0 ? nil : Int(positions.origin) }
    }

    /// How an item as reported differs from the new one, and what is remembered about it.
    fileprivate final class Lag {
        let held: JSON?
        let note: Note?
        var rank: Int?
        var movePolls = 0

        init(held: JSON? = nil, note: Note? = nil) {
            self.held = held
            self.note = note
        }
    }

    let lists: ListPairing
    let window: (any Window)?
    /// Nil while each item so far is reported just as it is in the new list, which says all that they would.
    private var writtenEntries: [Entry]?
    private(set) var entryCount = 0
    private let note: Note?
    private var arriving: [String: Int] = [:]
    private var differsFromNew = false

    init(_ lists: ListPairing, note: Note?, window: (any Window)?) {
        self.lists = lists
        self.note = note
        self.window = window
        // What waits is put back among the items that kept their order, so from the start it counts which those are.
        if lists.old.mayLag, lists.reportsMoves { writeEntries() }
    }

    func entry(at position: Int) -> Entry {
        if let writtenEntries { return writtenEntries[position] }
        let index = lists.new.middle.lowerBound + position
        return Entry(index: index, origin: lists.origin(of: index))
    }

    func oldNote(_ origin: Int) -> Note? {
        note?.children[.index(origin)]
    }

    // MARK: Ranks, which are nil in a list that is not ranked

    func oldRank(_ origin: Int) -> Int? {
        rank(of: lists.old.items[origin], at: origin).map { oldNote(origin)?.rank ?? $0 }
    }

    func newRank(_ index: Int) -> Int? {
        rank(of: lists.new.items[index], at: index)
    }

    private func rank(of item: @autoclosure () -> JSON, at index: Int) -> Int? {
        guard lists.isRanked else { return nil }
        return lists.rule?.rankMember.flatMap { item()[$0]?.int }.map { Int(Int32(clamping: $0)) } ?? index + 1
    }

    // MARK: Building

    mutating func keep(_ index: Int, from origin: Int?, outcome: Outcome) {
        if writtenEntries == nil, outcome.held == nil, outcome.note == nil { return entryCount += 1 }
        differsFromNew = differsFromNew || outcome.held != nil
        var entry = Entry(index: index, origin: origin)
        if let origin, let held = outcome.held { entry.holdsOld = held.isIdentical(to: lists.old.items[origin]) }
        let held = entry.holdsOld ? nil : outcome.held
        if held != nil || outcome.note != nil { entry.lag = Lag(held: held, note: outcome.note) }
        append(entry)
    }

    mutating func keepRemoved(_ origin: Int, note: Note) {
        differsFromNew = true
        var entry = Entry(index: nil, origin: origin)
        entry.holdsOld = true
        entry.waitsAtOldPlace = true
        entry.lag = Lag(note: note)
        entry.lag?.rank = oldRank(origin)
        append(entry)
    }

    mutating func markMoved(entry position: Int) {
        writtenEntries?[position].isAnchor = false
    }

    mutating func holdMove(ofEntry position: Int, atRank rank: Int, polls: Int) {
        differsFromNew = true
        let lag = entry(at: position).lag ?? Lag()
        if lists.isRanked { lag.rank = rank }
        lag.movePolls = polls
        writtenEntries?[position].lag = lag
        writtenEntries?[position].waitsAtOldPlace = true
    }

    private mutating func append(_ entry: Entry) {
        writeEntries()
        writtenEntries?.append(entry)
        entryCount += 1
    }

    private mutating func writeEntries() {
        guard writtenEntries == nil else { return }
        var entries: [Entry] = []
        entries.reserveCapacity(lists.new.middle.count)
        for position in 0..<entryCount { entries.append(entry(at: position)) }
        writtenEntries = entries
    }

    /// What an unconfirmed item is remembered by. Any one of these names may be what lasts until the next poll.
    func namesOfArrival(_ index: Int) -> [String] {
        let new = lists.new
        switch lists.method {
        case .position: return [String(index)]
        case .sequence: return [new.identity(index), String(index)]
        case .content: return [new.identity(index)]
        case .inferredKey(let key): return [new.identity(index), key.segment(for: new.items[index])].compactMap(\.self)
        case .key:
            guard case .keyed = new.crumb(index) else { return [new.identity(index)] }
            let segment = new.crumb(index).segment
            return lists.news?.namesOfArrival(index, segment: segment) ?? [segment]
        }
    }

    func pollsShowing(_ names: [String]) -> Int? {
        names.compactMap { note?.arriving[$0] }.max()
    }

    mutating func leaveOut(_ names: [String], polls: Int) {
        differsFromNew = true
        writeEntries()
        for name in names { arriving[name] = polls }
    }

    // MARK: Finishing

    /// `pathSize` is that of the way to the list.
    func outcome(budget: inout NoteBudget, pathSize: @autoclosure () -> Int) -> Outcome {
        let written = writtenEntries ?? []
        if !differsFromNew, window == nil, written.allSatisfy({ $0.lag == nil }) { return .settled }
        let next = Note()
        next.arriving = arriving
        window?.write(to: next)
        let new = lists.new
        let entries = differsFromNew ? inReportedOrder(written) : written

        for (index, entry) in zip(new.middle.lowerBound..., entries) where differsFromNew || entry.lag != nil {
            guard let note = note(for: entry, reportedAt: index) else { continue }
            next.children[.index(index)] = note
            // One removal that waits can give every item below it a rank to remember.
            if entry.lag == nil { budget.spendOnNote(pathSize: pathSize()) }
            if budget.isSpent { return .settled }
        }
        guard differsFromNew else { return Outcome(note: next.nonEmpty) }
        let start = new.middle.lowerBound
        let end = start + entries.count
        let items = (0..<end + new.items.count - new.middle.upperBound).lazy.map { index in
            if index < start { return new.items[index] }
            return index < end ? value(of: entries[index - start]) : new.items[index - end + new.middle.upperBound]
        }
        return Outcome(held: JSON(array: items), note: next.nonEmpty)
    }

    private func value(of entry: Entry) -> JSON {
        if entry.holdsOld, let origin = entry.origin { return lists.old.items[origin] }
        return entry.lag?.held ?? entry.index.map { lists.new.items[$0] } ?? .null
    }

    private func note(for entry: Entry, reportedAt index: Int) -> Note? {
        let reportedRank = entry.lag?.rank ?? entry.index.flatMap(newRank)
        let isRankPlain = reportedRank == rank(of: value(of: entry), at: index)
        if isRankPlain, entry.lag == nil { return nil }
        let note = entry.lag?.note ?? Note()
        note.movePolls = entry.lag?.movePolls ?? 0
        note.rank = isRankPlain ? nil : reportedRank
        return note.nonEmpty
    }

    private func inReportedOrder(_ entries: [Entry]) -> [Entry] {
        var waiting = entries.filter(\.waitsAtOldPlace).sorted { ($0.origin ?? 0) < ($1.origin ?? 0) }[...]
        guard !waiting.isEmpty else { return entries }
        var ordered: [Entry] = []
        ordered.reserveCapacity(entries.count)
        for entry in entries where !entry.waitsAtOldPlace {
            while entry.isAnchor, let first = waiting.first, (first.origin ?? 0) < (entry.origin ?? 0) {
                ordered.append(waiting.removeFirst())
            }
            ordered.append(entry)
        }
        ordered += waiting
        return ordered
    }
}
