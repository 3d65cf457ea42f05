import Documents

/// The members that the records of a list have, as a few records of each version show them.
/// The members of a record's own objects count as its members too, and so do the cells of a row that is a list.
final class RecordSample {
    final class Column {
        /// One name, or two for a member one level down.
        let names: [String]
        let hint: NameHint
        /// Whether it is a cell of a row. Its name is then its index.
        let isCell: Bool
        var isQuiet = false
        var allowsDrift = false
        var hasLevels = false
        /// The values found in the old version, then those in the new.
        var values: [[JSON]] = [[], []]
        /// The chance that two records of one version differ here, and so what it says if they agree.
        var weight = 1.0
        /// Whether it counts the records from the top, and so says where a record is but not which it is.
        var numbersRows = false
        /// Whether it counts up from row to row in each version, from wherever it starts.
        var isConsecutive = false

        init(names: [String], hint: NameHint, isCell: Bool) {
            self.names = names
            self.hint = hint
            self.isCell = isCell
        }
    }

    /// How far some pairs of records agree.
    struct Agreement {
        /// From 0 to 1.
        let share: Double
        /// About how many telling members of each pair that rests on.
        let evidence: Double
    }

    /// These bound the work on a list, whatever its length.
    static let size = 32
    private static let maxColumns = 256

    private(set) var columns: [Column] = []
    /// How many records were taken from the old version and from the new.
    private(set) var counts: [Int] = []
    /// How many of those differ from each other.
    private(set) var distinctCounts: [Int] = []
    private var positions: [UInt64: Int] = [:]

    init(old: ListSide, new: ListSide) {
        let indices = [old, new].map { $0.items.indices.spread(count: Self.size) }
        counts = indices.map(\.count)
        for (version, side) in [old, new].enumerated() {
            for index in indices[version] { take(side[index], version: version) }
            distinctCounts.append(indices[version].map { side.items[$0].semanticHash }.distinctCount)
        }
        // The rows of a list that lags were numbered at different polls.
        let counted = old.mayLag && !new.items.isEmpty ? 1...1 : 0...1
        for column in columns {
            if let starts = Self.startsOfCounts(in: column.values[counted], at: indices[counted]) {
                // A few ids may well follow each other, so a count that starts elsewhere needs more rows to show.
                let isLong = !old.mayLag && counts.allSatisfy { $0 >= 3 }
                column.numbersRows = starts == [0] || starts == [1] || (starts.count == 1 && isLong)
                column.isConsecutive = counts.contains { $0 >= 2 }
            }
            let isTelling = !column.isQuiet && !column.numbersRows && column.hint != .requestID
            column.weight = isTelling ? Self.variety(of: column) : 0
        }
    }

    private func take(_ record: Site, version: Int) {
        Self.forEachMember(of: record.value) { id, parent, name, value in
            if positions[id] == nil, columns.count < Self.maxColumns {
                positions[id] = columns.count
                let names = (parent.map { [$0.plainText] } ?? []) + [name.plainText]
                let hint = NameHint(name.plainText, in: parent?.plainText)
                columns.append(Column(names: names, hint: hint, isCell: name.kind == .number))
            }
            guard let position = positions[id] else { return }
            let column = columns[position]
            column.values[version].append(value)
            guard record.scope.isCovered || record.scope.hasRulesBelow else { return }
            let holder = parent.map { record.member($0, value) } ?? record
            let site = name.kind == .number ? holder.item(name.int ?? 0, value) : holder.member(name, value)
            let scope = site.scope
            if scope.isQuiet { column.isQuiet = true }
            if scope.allowsDrift, value.numeric != nil { column.allowsDrift = true }
            if !scope.levels.isEmpty, value.numeric != nil { column.hasLevels = true }
        }
    }

    /// A cell of a row has its index as its name.
    private static func forEachMember(
        of record: JSON, _ visit: (_ id: UInt64, _ parent: JSON?, _ name: JSON, _ value: JSON) -> Void
    ) {
        for (index, cell) in record.eachElement.prefix(maxColumns).enumerated() {
            visit(UInt64(index), nil, JSON(index), cell)
        }
        for (name, value) in record.eachMember {
            let id = name.semanticHash
            guard value.kind == .object else {
                visit(id, nil, name, value)
                continue
            }
            for inner in value.eachMember { visit(id &* 31 &+ inner.name.semanticHash, name, inner.name, inner.value) }
        }
    }

    private static func variety(of column: Column) -> Double {
        var pairs = 0
        var equalPairs = 0
        for values in column.values {
            let hashes = values.map(\.semanticHash)
            for (position, hash) in hashes.enumerated() {
                pairs += position
                equalPairs += hashes[..<position].count { $0 == hash }
            }
        }
        return pairs == 0 ? 1 : 1 - Double(equalPairs) / Double(pairs)
    }

    /// The numbers that the versions count their rows from. Nil unless each of them does count.
    private static func startsOfCounts(in versions: ArraySlice<[JSON]>, at indices: ArraySlice<[Int]>) -> Set<Int>? {
        var starts: Set<Int> = []
        for (values, rows) in zip(versions, indices) {
            guard values.count == rows.count else { return nil }
            var start: Int?
            for (value, row) in zip(values, rows) {
                guard value.byteCount < 12, let number = value.numeric?.int, number >= 0 else { return nil }
                guard start == nil || start == number - row else { return nil }
                start = number - row
            }
            if let start { starts.insert(start) }
        }
        return starts
    }

    /// How far the pairs agree in all but the `excluded` columns. Nil if no other column tells anything.
    func agreement(of pairs: [(old: JSON, new: JSON)], excluding excluded: [Int]) -> Agreement? {
        var agreeing = 0.0
        var total = 0.0
        for pair in pairs {
            let before = hashes(of: pair.old)
            let after = hashes(of: pair.new)
            for (position, column) in columns.enumerated() where !excluded.contains(position) {
                guard before[position] != nil || after[position] != nil else { continue }
                if before[position] == after[position] {
                    agreeing += column.weight
                    total += column.weight
                } else if !column.allowsDrift {
                    total += column.weight
                }
            }
        }
        return total > 0 ? Agreement(share: agreeing / total, evidence: total / Double(pairs.count)) : nil
    }

    /// Whether the pairs are equal in every telling column but the `excluded` ones.
    func areEqual(_ pairs: [(old: JSON, new: JSON)], excluding excluded: [Int]) -> Bool {
        let telling = columns.indices.filter { columns[$0].weight > 0 && !excluded.contains($0) }
        return pairs.allSatisfy { pair in
            let before = hashes(of: pair.old)
            let after = hashes(of: pair.new)
            return telling.allSatisfy { before[$0] == after[$0] }
        }
    }

    private func hashes(of record: JSON) -> [UInt64?] {
        var hashes = [UInt64?](repeating: nil, count: columns.count)
        Self.forEachMember(of: record) { id, _, _, value in
            if let position = positions[id] { hashes[position] = value.semanticHash }
        }
        return hashes
    }
}

extension [UInt64] {
    /// For a sample, which is so short that trying each pair is quicker than making a set.
    var distinctCount: Int { indices.count { !self[..<$0].contains(self[$0]) } }
}

extension RandomAccessCollection where Index == Int {
    /// At most `count` elements at even distances, the first and the last among them.
    func spread(count wanted: Int) -> [Element] {
        guard count > wanted, wanted > 1 else { return Array(prefix(wanted)) }
        return (0..<wanted).map { self[startIndex + $0 * (count - 1) / (wanted - 1)] }
    }
}
