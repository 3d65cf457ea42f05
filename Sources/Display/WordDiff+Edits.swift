/// The search for the edits that turn one text into another, in bounded time.
extension WordDiff {
    enum Edit { case keep, remove, add }

    /// One search costs the square of this. Texts that are further apart are split in two.
    private static let mostEdits = 400
    /// How often a text may be halved. A part that is still too far apart is shown whole.
    private static let mostSplits = 5
    /// Texts are split where both have this many words in a row, which is looked for at `probes` places.
    private static let anchorLength = 4
    private static let probes = 32

    static func edits(from old: [Substring], to new: [Substring]) -> [Edit] {
        // Numbers compare far faster than words.
        var numbers: [Substring: Int] = [:]
        func number(of word: Substring) -> Int {
            if let known = numbers[word] { return known }
            let next = numbers.count
            numbers[word] = next
            return next
        }
        return edits(from: old.map(number), to: new.map(number), splitsLeft: mostSplits)
    }

    private static func edits(from old: [Int], to new: [Int], splitsLeft: Int) -> [Edit] {
        let head = zip(old, new).prefix { $0 == $1 }.count { _ in true }
        let tail = zip(old[head...].reversed(), new[head...].reversed()).prefix { $0 == $1 }.count { _ in true }
        let oldMiddle = Array(old[head..<old.count - tail])
        let newMiddle = Array(new[head..<new.count - tail])
        var middle =
            fewestEdits(from: oldMiddle, to: newMiddle)
            ?? editsOfHalves(from: oldMiddle, to: newMiddle, splitsLeft: splitsLeft) ?? []
        // A rewritten text shares a few words by chance, and is easier to read whole.
        let shared = middle.count { $0 == .keep }
        if middle.isEmpty || shared * 3 < min(oldMiddle.count, newMiddle.count) {
            middle = oldMiddle.map { _ in Edit.remove } + newMiddle.map { _ in Edit.add }
        }
        return Array(repeating: .keep, count: head) + middle + Array(repeating: .keep, count: tail)
    }

    private static func editsOfHalves(from old: [Int], to new: [Int], splitsLeft: Int) -> [Edit]? {
        guard splitsLeft > 0, let anchor = anchor(between: old, and: new) else { return nil }
        let first = edits(from: Array(old[..<anchor.old]), to: Array(new[..<anchor.new]), splitsLeft: splitsLeft - 1)
        let second = edits(from: Array(old[anchor.old...]), to: Array(new[anchor.new...]), splitsLeft: splitsLeft - 1)
        return first + second
    }

    /// Where both texts have the same words, as near to the middle as can be found.
    private static func anchor(between old: [Int], and new: [Int]) -> (old: Int, new: Int)? {
        guard min(old.count, new.count) >= anchorLength else { return nil }
        let middle = (old.count - anchorLength) / 2
        for probe in 0..<probes {
            // The steps grow, since even ones could all land on edits that recur, as in a table.
            let distance = middle * probe * probe / (probes * probes)
            let place = probe.isMultiple(of: 2) ? middle + distance : middle - distance
            let words = old[place..<place + anchorLength]
            let matches = (0...new.count - anchorLength).filter {
                new[$0] == old[place] && new[$0...].starts(with: words)
            }
            let expected = place * new.count / old.count
            if let nearest = matches.min(by: { abs($0 - expected) < abs($1 - expected) }) { return (place, nearest) }
        }
        return nil
    }

    /// Myers' search, which the standard library has too, but with no way to give up.
    private static func fewestEdits(from old: [Int], to new: [Int]) -> [Edit]? {
        // For each count of edits, and of removals among them, how many old words can be got through.
        var reach: [[Int]] = []
        func isRemoval(edits: Int, removals: Int) -> Bool {
            removals == edits || (removals > 0 && reach[edits - 1][removals - 1] >= reach[edits - 1][removals])
        }
        func start(edits: Int, removals: Int) -> Int {
            if edits == 0 { return 0 }
            let removes = isRemoval(edits: edits, removals: removals)
            return removes ? reach[edits - 1][removals - 1] + 1 : reach[edits - 1][removals]
        }
        func wayBack(edits: Int, removals: Int) -> [Edit] {
            var way: [Edit] = []
            var removals = removals
            for edits in (0...edits).reversed() {
                way += repeatElement(.keep, count: reach[edits][removals] - start(edits: edits, removals: removals))
                if edits == 0 { break }
                let removes = isRemoval(edits: edits, removals: removals)
                way.append(removes ? .remove : .add)
                if removes { removals -= 1 }
            }
            return way.reversed()
        }

        for edits in 0...mostEdits {
            reach.append([])
            for removals in 0...edits {
                let lead = edits - 2 * removals
                var position = start(edits: edits, removals: removals)
                while position < old.count, position + lead < new.count, old[position] == new[position + lead] {
                    position += 1
                }
                reach[edits].append(position)
                if position == old.count, position + lead == new.count {
                    return wayBack(edits: edits, removals: removals)
                }
            }
        }
        return nil
    }
}
