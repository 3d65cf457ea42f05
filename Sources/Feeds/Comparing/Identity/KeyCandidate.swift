import Documents

/// One way to tell the records of a list apart, and the pairs that it makes of two versions.
struct KeyCandidate {
    /// Nil for pairing by index.
    let key: ItemKey?
    /// The key's columns in the sample.
    let columns: [Int]
    var trust: Trust
    /// For each new record, the index of the old one that it is.
    let origins: Origins
    /// The share of records that lack the key or repeat another's, in the version that has more of them.
    let flaws: Double
    let pairCount: Int

    /// Pairs by index.
    init(oldCount: Int, newCount: Int) {
        key = nil
        columns = []
        trust = .number
        origins = Origins((0..<newCount).lazy.map { $0 < oldCount ? $0 : nil })
        flaws = 0
        pairCount = min(oldCount, newCount)
    }

    init(key: ItemKey, columns: [Int], trust: Trust, old: JSON.Items, new: JSON.Items) {
        self.key = key
        self.columns = columns
        self.trust = trust
        let oldKeys = key.hashes(of: old, at: old.indices)
        let newKeys = key.hashes(of: new, at: new.indices)
        let symbols = Symbols(
            old: old.indices.map { oldKeys[$0] ?? ~old[$0].semanticHash },
            new: new.indices.map { newKeys[$0] ?? ~new[$0].semanticHash })

        /// A record that is listed twice says nothing against its key.
        func shareOfFlaws(in items: JSON.Items, keys: [UInt64?], numbers: [Int32]) -> Double {
            var firstHolders = Origins(count: symbols.count)
            var flaws = 0
            for (index, number) in numbers.enumerated() {
                let first = firstHolders[Int(number)] ?? index
                firstHolders[Int(number)] = first
                let repeatsAnother = first != index && !items.isIdentical(at: first, to: items, at: index)
                if keys[index] == nil || repeatsAnother { flaws += 1 }
            }
            return Double(flaws) / Double(max(items.count, 1))
        }
        flaws = max(
            shareOfFlaws(in: old, keys: oldKeys, numbers: symbols.old),
            shareOfFlaws(in: new, keys: newKeys, numbers: symbols.new))

        var origins = Origins(count: new.count)
        symbols.pairEquals(into: &origins)
        self.origins = origins
        pairCount = origins.count { $0 != nil }
    }

    /// Whether a record has another index than it had.
    var shiftsRecords: Bool { origins.enumerated().contains { $0.element != nil && $0.element != $0.offset } }

    /// The new records that it pairs, and `other` does not pair in the same way.
    func pairs(notIn other: KeyCandidate) -> [Int] {
        origins.indices.filter { origins[$0] != nil && origins[$0] != other.origins[$0] }
    }
}
