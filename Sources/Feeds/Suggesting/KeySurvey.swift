import Documents

/// Finds the key of each list that has none, from what identifies its records over many versions.
final class KeySurvey: ComparisonObserver {
    private struct Poll {
        /// In the order first seen.
        var votes: [(key: ItemKey, count: Int)] = []
        /// The comparisons with enough records to show a key, in which none was found.
        var abstentions = 0
        var hasDefaultKey = false
        /// The keys that have the name of an id or of a name.
        var wellNamed: Set<ItemKey> = []
    }

    /// Bounds the memory for data whose member names are themselves data.
    private static let maxLists = 200

    private var shapes: [Shape] = []
    private var polls: [Shape: Poll] = [:]
    /// For members of records that may be row numbers, whether they were so in every version.
    private var rowNumbers: [[String]: Bool] = [:]

    /// Whether the values at that shape number the rows of their list.
    func numbersRows(_ shape: Shape) -> Bool { rowNumbers[shape.names] == true }

    /// The lists for which one key has most of the votes, and is not the `id` that they go by already.
    var keys: [(shape: Shape, key: ItemKey)] {
        shapes.compactMap { shape in
            guard let poll = polls[shape], let best = poll.votes.max(by: { $0.count < $1.count }) else { return nil }
            let total = poll.votes.reduce(poll.abstentions) { $0 + $1.count }
            guard 2 * best.count > total, best.key != .id || !poll.hasDefaultKey else { return nil }
            return (shape, best.key)
        }
    }

    /// Whether a key is worth declaring even where that changes nothing in the past.
    func isWellNamed(_ key: ItemKey) -> Bool { polls.values.contains { $0.wellNamed.contains(key) } }

    func comparing(_ old: Site, with new: Site, at trail: [Crumb]) {
        vote(old, new, shape: Shape(trail))
    }

    func found(_ change: Change, at trail: [Crumb]) {}

    /// Looks at the lists that no comparison has reached, since they never changed.
    func addUnchangedLists(in site: Site) {
        var visits: [Shape: Int] = [:]
        let compared = Set(shapes)
        func visit(_ site: Site, shape: Shape) {
            for (name, value) in site.value.eachMember where !value.canIdentify {
                visit(site.member(name, value), shape: shape.appending([name.plainText]))
            }
            guard site.value.kind == .array, visits.count < Self.maxLists, visits[shape, default: 0] < 10 else {
                return
            }
            visits[shape, default: 0] += 1
            if !compared.contains(shape) { vote(site, site, shape: shape, atLeast: .name) }
            for (index, item) in site.value.eachElement.prefix(10).enumerated() {
                visit(site.item(index, item), shape: shape.appending([nil]))
            }
        }
        visit(site, shape: Shape([Step]()))
    }

    private func vote(_ old: Site, _ new: Site, shape: Shape, atLeast least: Trust = .time) {
        guard polls[shape] != nil || shapes.count < Self.maxLists else { return }
        let oldSide = ListSide(old)
        let newSide = ListSide(new)
        guard let inference = KeyInference(old: oldSide, new: newSide) else { return }
        noteRowNumbers(in: inference.sample, of: shape)

        let rule = new.scope.list ?? old.scope.list
        let isSettled = rule?.keying != nil || rule?.positional == true || old.scope.isIndexed || new.scope.isIndexed
        guard !isSettled, !new.scope.isQuiet else { return }
        if polls[shape] == nil { shapes.append(shape) }
        var poll = polls[shape] ?? Poll()
        defer { polls[shape] = poll }

        let id = inference.sample.columns.first { $0.names == ["id"] }
        poll.hasDefaultKey = poll.hasDefaultKey || id != nil
        // A key that pairs records shows more than one that merely has the right name.
        let best = inference.best(atLeast: least)
        let weight = (best?.pairCount ?? 0) > 0 ? 3 : 1
        // Only rows that shift can show that an `id` of 1, 2, 3 is a row number.
        let key = id?.numbersRows == true && best?.shiftsRecords != true ? nil : best?.key
        guard let key else {
            if id == nil, min(oldSide.items.count, newSide.items.count) >= 2 { poll.abstentions += 1 }
            return
        }
        if let best, best.trust >= .name, poll.wellNamed.count < 50 { poll.wellNamed.insert(key) }
        if let position = poll.votes.firstIndex(where: { $0.key == key }) {
            poll.votes[position].count += weight
        } else if poll.votes.count < 50 {
            poll.votes.append((key, weight))
        }
    }

    private func noteRowNumbers(in sample: RecordSample, of list: Shape) {
        for column in sample.columns where column.hint.mayNumberRows {
            let names = list.names + column.names
            guard rowNumbers[names] != false, rowNumbers.count < 10 * Self.maxLists else { continue }
            // A row's id that is handed out afresh need not start from 1. A short list shows too little to object.
            let isRowID = column.hint == .rowID && column.values.joined().allSatisfy { ValueHint($0) == .whole }
            if column.numbersRows || isRowID {
                rowNumbers[names] = true
            } else if sample.counts.allSatisfy({ $0 >= 3 }) {
                rowNumbers[names] = false
            }
        }
    }
}
