import Documents

/// The list as reported, while a comparison builds it: the new list, but for what is held back or unconfirmed.
struct ListDraft {
    /// An item of the middle.
    struct Entry {
        var index: Int?
        var origin: Int?
        var held: JSON?
        var note: Note?
        var rank: Int?
        var movePolls = 0
        /// Whether it kept its order, so that items which wait at their old places can be put back around it.
        var isAnchor = false
        /// Whether its removal or move is unconfirmed.
        var waitsAtOldPlace = false
    }

    let lists: ListPairing
    var window: Window?
    var entries: [Entry] = []
    private let note: Note?
    private var arriving: [String: Int] = [:]
    private var differsFromNew = false

    init(_ lists: ListPairing, note: Note?, window: Window?) {
        self.lists = lists
        self.note = note
        self.window = window
        entries.reserveCapacity(lists.new.middle.count)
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

    private func rank(of item: JSON, at index: Int) -> Int? {
        guard lists.isRanked else { return nil }
        return lists.rule?.rankMember.flatMap { item[$0]?.int }.map { Int(Int32(clamping: $0)) } ?? index + 1
    }

    // MARK: Building

    mutating func keep(_ index: Int, from origin: Int?, outcome: Outcome) {
        differsFromNew = differsFromNew || outcome.held != nil
        entries.append(
            Entry(
                index: index, origin: origin, held: outcome.held, note: outcome.note, rank: newRank(index),
                isAnchor: origin != nil))
    }

    mutating func keepRemoved(_ origin: Int, note: Note) {
        differsFromNew = true
        entries.append(
            Entry(
                origin: origin, held: lists.old.items[origin], note: note, rank: oldRank(origin), waitsAtOldPlace: true)
        )
    }

    mutating func holdMove(ofEntry position: Int, atRank rank: Int, polls: Int) {
        differsFromNew = true
        if lists.isRanked { entries[position].rank = rank }
        entries[position].movePolls = polls
        entries[position].waitsAtOldPlace = true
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
        for name in names { arriving[name] = polls }
    }

    // MARK: Finishing

    func outcome() -> Outcome {
        let next = Note()
        next.arriving = arriving
        next.gone = window?.gone ?? [:]
        next.window = window?.archived
        let new = lists.new
        let entries = differsFromNew ? entriesInReportedOrder : entries
        func value(of entry: Entry) -> JSON { entry.held ?? entry.index.map { new.items[$0] } ?? .null }

        for (index, entry) in zip(new.middle.lowerBound..., entries) where differsFromNew || entry.note != nil {
            let note = entry.note ?? Note()
            note.movePolls = entry.movePolls
            note.rank = entry.rank == rank(of: value(of: entry), at: index) ? nil : entry.rank
            next.children[.index(index)] = note.nonEmpty
        }
        guard differsFromNew else { return Outcome(note: next.nonEmpty) }
        let items =
            Array(new.items[..<new.middle.lowerBound]) + entries.map(value) + new.items[new.middle.upperBound...]
        return Outcome(held: JSON(array: items), note: next.nonEmpty)
    }

    private var entriesInReportedOrder: [Entry] {
        var waiting = entries.filter(\.waitsAtOldPlace).sorted { ($0.origin ?? 0) < ($1.origin ?? 0) }[...]
        var ordered: [Entry] = []
        for entry in entries where !entry.waitsAtOldPlace {
            while entry.isAnchor, let first = waiting.first, (first.origin ?? 0) < (entry.origin ?? 0) {
                ordered.append(waiting.removeFirst())
            }
            ordered.append(entry)
        }
        return ordered + waiting
    }
}
