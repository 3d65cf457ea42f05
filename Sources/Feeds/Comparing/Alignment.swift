/// Finds a common subsequence of two lists in near-linear time.
///
/// It is a longest one unless the lists both repeat their items heavily and differ in many places.
/// Then it is merely long, which makes for more changes but never for wrong ones.
enum Alignment {
    typealias Match = (old: Int, new: Int)

    /// For each new item, the position of the old item that it is aligned with.
    static func origins(_ symbols: Symbols) -> [Int?] {
        let old = symbols.old
        let new = symbols.new
        let shorter = min(old.count, new.count)
        let prefix = (0..<shorter).first { old[$0] != new[$0] } ?? shorter
        let suffix = zip(old[prefix...].reversed(), new[prefix...].reversed()).prefix(while: ==).count
        let oldMiddle = prefix..<old.count - suffix
        let newMiddle = prefix..<new.count - suffix

        var origins = [Int?](repeating: nil, count: new.count)
        for position in 0..<prefix { origins[position] = position }
        for offset in 0..<suffix { origins[newMiddle.upperBound + offset] = oldMiddle.upperBound + offset }

        // Where items replaced in place explain the lists as well, that takes the fewest changes.
        let inPlace = (prefix..<shorter - suffix).filter { old[$0] == new[$0] }
        let matches = matches(symbols, oldMiddle, newMiddle)
        if inPlace.count >= matches.count {
            for position in inPlace { origins[position] = position }
        } else {
            for match in matches { origins[match.new] = match.old }
        }
        return origins
    }

    private static func matches(_ symbols: Symbols, _ oldRange: Range<Int>, _ newRange: Range<Int>) -> [Match] {
        var oldCounts = [Int](repeating: 0, count: symbols.count)
        var newCounts = oldCounts
        for symbol in symbols.old[oldRange] { oldCounts[symbol] += 1 }
        for symbol in symbols.new[newRange] { newCounts[symbol] += 1 }

        // An item that only one list has can match nothing.
        let oldShared = oldRange.filter { newCounts[symbols.old[$0]] > 0 }
        let newShared = newRange.filter { oldCounts[symbols.new[$0]] > 0 }
        let old = oldShared.map { symbols.old[$0] }
        let new = newShared.map { symbols.new[$0] }
        let equalPairs = new.reduce(0) { $0 + oldCounts[$1] }
        let matches =
            equalPairs <= 4 * (old.count + new.count)
            ? sparseMatches(old, new, symbolCount: symbols.count) : EditSearch.matches(old, new)
        return matches.map { (oldShared[$0.old], newShared[$0.new]) }
    }

    /// Hunt and Szymanski's method, whose cost grows with the number of equal pairs and not with the disorder.
    private static func sparseMatches(_ old: [Int], _ new: [Int], symbolCount: Int) -> [Match] {
        var last = [Int?](repeating: nil, count: symbolCount)
        var preceding = [Int?](repeating: nil, count: old.count)
        for (position, symbol) in old.enumerated() {
            preceding[position] = last[symbol]
            last[symbol] = position
        }

        // ends[k] is the earliest old position at which a subsequence of k + 1 items can end, and tips[k] its link.
        var ends: [Int] = []
        var tips: [Int] = []
        var links: [(match: Match, previous: Int?)] = []
        for (position, symbol) in new.enumerated() {
            var candidate = last[symbol]
            while let origin = candidate {
                candidate = preceding[origin]
                let length = ends.countOfSortedElements(below: origin)
                if length < ends.count, ends[length] == origin { continue }
                links.append(((origin, position), length > 0 ? tips[length - 1] : nil))
                if length == ends.count {
                    ends.append(origin)
                    tips.append(links.count - 1)
                } else {
                    ends[length] = origin
                    tips[length] = links.count - 1
                }
            }
        }
        guard let tip = tips.last else { return [] }
        return sequence(first: tip) { links[$0].previous }.map { links[$0].match }
    }
}

extension [Int] {
    fileprivate func countOfSortedElements(below value: Int) -> Int {
        var low = 0
        var high = count
        while low < high {
            let middle = (low + high) / 2
            if self[middle] < value { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
