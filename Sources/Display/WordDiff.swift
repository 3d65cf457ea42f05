/// Two texts as one, in which the words that differ are marked.
package enum WordDiff {
    package enum Piece: Equatable, Sendable {
        case same(String)
        case removed(String)
        case added(String)
    }

    private enum Edit { case keep, remove, add }

    /// The words that stay on each side of a difference.
    private static let context = 6
    /// The search costs the square of this. Texts that are further apart are shown whole.
    private static let mostEdits = 400

    /// In the order of the texts, to be joined by spaces. Long runs that both share are cut down to their ends.
    package static func pieces(from old: String, to new: String) -> [Piece] {
        var old = old.split(whereSeparator: \.isWhitespace)[...]
        var new = new.split(whereSeparator: \.isWhitespace)[...]
        var pieces: [Piece] = []
        var edits = edits(from: Array(old), to: Array(new))[...]
        while !edits.isEmpty {
            let kept = edits.prefix { $0 == .keep }.count
            edits.removeFirst(kept)
            if kept > 0 {
                pieces.append(.same(abridged(old.prefix(kept), isFirst: pieces.isEmpty, isLast: edits.isEmpty)))
            }
            old.removeFirst(kept)
            new.removeFirst(kept)

            let changed = edits.prefix { $0 != .keep }
            edits.removeFirst(changed.count)
            let removed = changed.count { $0 == .remove }
            let added = changed.count - removed
            if removed > 0 { pieces.append(.removed(old.prefix(removed).joined(separator: " "))) }
            if added > 0 { pieces.append(.added(new.prefix(added).joined(separator: " "))) }
            old.removeFirst(removed)
            new.removeFirst(added)
        }
        return pieces
    }

    private static func abridged(_ words: ArraySlice<Substring>, isFirst: Bool, isLast: Bool) -> String {
        let head = words.prefix(isFirst ? 0 : context)
        let tail = words.suffix(isLast ? 0 : context)
        let isShort = words.count <= head.count + tail.count + context / 2
        return (isShort ? Array(words) : Array(head) + ["…"] + Array(tail)).joined(separator: " ")
    }

    private static func edits(from old: [Substring], to new: [Substring]) -> [Edit] {
        let head = zip(old, new).prefix { $0 == $1 }.count { _ in true }
        let tail = zip(old[head...].reversed(), new[head...].reversed()).prefix { $0 == $1 }.count { _ in true }
        let oldMiddle = Array(old[head..<old.count - tail])
        let newMiddle = Array(new[head..<new.count - tail])
        var middle = fewestEdits(from: oldMiddle, to: newMiddle) ?? []
        // A rewritten text shares a few words by chance, and is easier to read whole.
        let shared = middle.count { $0 == .keep }
        if middle.isEmpty || shared * 3 < min(oldMiddle.count, newMiddle.count) {
            middle = oldMiddle.map { _ in Edit.remove } + newMiddle.map { _ in Edit.add }
        }
        return Array(repeating: .keep, count: head) + middle + Array(repeating: .keep, count: tail)
    }

    /// Myers' search, which the standard library has too, but with no way to give up.
    private static func fewestEdits(from old: [Substring], to new: [Substring]) -> [Edit]? {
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
