import Documents

/// Finds a common subsequence of two lists in near-linear time.
///
/// It is a longest one unless the lists both repeat their items heavily and differ in many places.
/// Then it is merely long, which makes for more changes but never for wrong ones.
enum Alignment {
    /// Positions in the two lists, in half the room that two `Int`s take.
    struct Match {
        let old: Int32
        let new: Int32
    }

    /// For each new item, the position of the old item that it is aligned with.
    static func origins(_ symbols: Symbols) -> Origins {
        let old = symbols.old
        let new = symbols.new
        let shorter = min(old.count, new.count)
        let prefix = (0..<shorter).first { old[$0] != new[$0] } ?? shorter
        var suffix = 0
        while prefix + suffix < shorter, old[old.count - 1 - suffix] == new[new.count - 1 - suffix] { suffix += 1 }
        let oldMiddle = prefix..<old.count - suffix
        let newMiddle = prefix..<new.count - suffix

        var origins = Origins(count: new.count)
        for position in 0..<prefix { origins[position] = position }
        for offset in 0..<suffix { origins[newMiddle.upperBound + offset] = oldMiddle.upperBound + offset }

        // Where items replaced in place explain the lists as well, that takes the fewest changes.
        let inPlace = (prefix..<shorter - suffix).lazy.filter { old[$0] == new[$0] }
        let matches = matches(symbols, oldMiddle, newMiddle)
        if inPlace.count >= matches.count {
            for position in inPlace { origins[position] = position }
        } else {
            for match in matches { origins[Int(match.new)] = Int(match.old) }
        }
        return origins
    }

    private static func matches(_ symbols: Symbols, _ oldRange: Range<Int>, _ newRange: Range<Int>) -> [Match] {
        var oldCounts = [Int32](repeating: 0, count: symbols.count)
        var newCounts = oldCounts
        for symbol in symbols.old[oldRange] { oldCounts[Int(symbol)] += 1 }
        for symbol in symbols.new[newRange] { newCounts[Int(symbol)] += 1 }

        // An item that only one list has can match nothing.
        let oldShared = oldRange.compactMap { newCounts[Int(symbols.old[$0])] > 0 ? Int32($0) : nil }
        let newShared = newRange.compactMap { oldCounts[Int(symbols.new[$0])] > 0 ? Int32($0) : nil }
        let old = oldShared.map { symbols.old[Int($0)] }
        let new = newShared.map { symbols.new[Int($0)] }
        let equalPairs = new.reduce(0) { $0 + Int(oldCounts[Int($1)]) }
        let matches =
            equalPairs <= 4 * (old.count + new.count)
            ? sparseMatches(old, new, symbolCount: symbols.count) : EditSearch.matches(old, new)
        return matches.map { Match(old: oldShared[Int($0.old)], new: newShared[Int($0.new)]) }
    }

    /// Hunt and Szymanski's method, whose cost grows with the number of equal pairs and not with the disorder.
    private static func sparseMatches(_ old: [Int32], _ new: [Int32], symbolCount: Int) -> [Match] {
        var last = Origins(count: symbolCount)
        var preceding = Origins(count: old.count)
        for (position, symbol) in old.enumerated() {
            preceding[position] = last[Int(symbol)]
            last[Int(symbol)] = position
        }

        // ends[k] is the earliest old position at which a subsequence of k + 1 items can end, and tips[k] its link.
        var ends: [Int] = []
        var tips: [Int] = []
        var links: [(match: Match, previous: Int32?)] = []
        for (position, symbol) in new.enumerated() {
            var candidate = last[Int(symbol)]
            while let origin = candidate {
                candidate = preceding[origin]
                let length = ends.indices.partitionPoint { ends[$0] >= origin }
                if length < ends.count, ends[length] == origin { continue }
                let match = Match(old: Int32(origin), new: Int32(position))
                links.append((match, length > 0 ? Int32(tips[length - 1]) : nil))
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
        return sequence(first: tip) { links[$0].previous.map(Int.init) }.map { links[$0].match }
    }
}
