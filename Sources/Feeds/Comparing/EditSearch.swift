/// Myers's search for the shortest edit script, whose cost grows with the square of the script's length.
///
/// To stay linear it works to a budget. When that is spent, it keeps the path that got furthest and searches on
/// from its end, now looking only a little way ahead.
enum EditSearch {
    private typealias Position = (old: Int, new: Int)

    /// Each unit of a budget may take four bytes.
    private static let largestBudget = 2_000_000
    private static let laterBudget = 2048

    static func matches(_ old: [Int32], _ new: [Int32]) -> [Alignment.Match] {
        var matches: [Alignment.Match] = []
        var start: Position = (0, 0)
        var budget = min(65_536 + 16 * (old.count + new.count), largestBudget)
        while start.old < old.count, start.new < new.count {
            var round = Round(old: old[start.old...], new: new[start.new...])
            let end = round.search(budget: budget)
            start = round.traceBack(from: end, into: &matches)
            budget = laterBudget
        }
        return matches
    }

    private struct Round {
        /// The end of a path that has made `edits` edits, of which `deletions` were deletions.
        typealias End = (edits: Int, deletions: Int)

        let old: ArraySlice<Int32>
        let new: ArraySlice<Int32>
        /// For each end, the most matches that a path to it can have, or -1 if it lies off the lists. A triangle.
        private var best: [Int32] = []

        init(old: ArraySlice<Int32>, new: ArraySlice<Int32>) {
            self.old = old
            self.new = new
        }

        mutating func search(budget: Int) -> End {
            var (work, edits) = (0, 0)
            var furthest = (end: End(0, 0), progress: -1)
            while work < budget || edits < 2 {
                for deletions in 0...edits {
                    let end = End(edits, deletions)
                    let entry = entry(to: end).matched
                    var (x, y) = position(of: end, matched: entry)
                    guard entry >= 0, x <= old.endIndex, y <= new.endIndex else {
                        best.append(-1)
                        continue
                    }
                    var matched = entry
                    while x < old.endIndex, y < new.endIndex, old[x] == new[y] {
                        (x, y, matched) = (x + 1, y + 1, matched + 1)
                    }
                    best.append(Int32(clamping: matched))
                    if x == old.endIndex, y == new.endIndex { return end }
                    if x + y > furthest.progress { furthest = (end, x + y) }
                    work += (matched - entry) / 8
                }
                edits += 1
                work += edits
            }
            return furthest.end
        }

        /// Adds the matches on the path to an end, and gives the positions at which it stops.
        func traceBack(from last: End, into matches: inout [Alignment.Match]) -> Position {
            var end = last
            while end.edits >= 0 {
                let (entered, previous) = entry(to: end)
                for matched in entered..<self[end] {
                    let match = position(of: end, matched: matched)
                    matches.append(Alignment.Match(old: Int32(match.old), new: Int32(match.new)))
                }
                end = previous
            }
            return position(of: last, matched: self[last])
        }

        /// The better of the two ways to an end, by a deletion or by an insertion.
        private func entry(to end: End) -> (matched: Int, from: End) {
            guard end.edits > 0 else { return (0, End(-1, 0)) }
            let (beforeDeleting, beforeInserting) = (
                End(end.edits - 1, end.deletions - 1), End(end.edits - 1, end.deletions)
            )
            let byDeleting = end.deletions > 0 ? self[beforeDeleting] : -1
            let byInserting = end.deletions < end.edits ? self[beforeInserting] : -1
            return byDeleting > byInserting ? (byDeleting, beforeDeleting) : (byInserting, beforeInserting)
        }

        private func position(of end: End, matched: Int) -> Position {
            (old.startIndex + matched + end.deletions, new.startIndex + matched + end.edits - end.deletions)
        }

        private subscript(end: End) -> Int {
            Int(best[end.edits * (end.edits + 1) / 2 + end.deletions])
        }
    }
}
