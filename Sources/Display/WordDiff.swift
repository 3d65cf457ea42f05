/// Two texts as one, in which the words that differ are marked.
package enum WordDiff {
    package enum Piece: Equatable, Sendable {
        case same(String)
        case removed(String)
        case added(String)
    }

    /// The words that stay on each side of a difference.
    private static let context = 6

    /// In the order of the texts, to be joined by spaces. Long runs that both share are cut down to their ends.
    package static func pieces(from old: String, to new: String) -> [Piece] {
        let finely = max(old.utf8.count, new.utf8.count) <= longestFinelySplit
        var old = words(of: old, finely: finely)[...]
        var new = words(of: new, finely: finely)[...]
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
            if removed > 0 { pieces.append(.removed(text(of: old.prefix(removed)))) }
            if added > 0 { pieces.append(.added(text(of: new.prefix(added)))) }
            old.removeFirst(removed)
            new.removeFirst(added)
        }
        return pieces
    }

    private static func abridged(_ words: ArraySlice<Substring>, isFirst: Bool, isLast: Bool) -> String {
        let head = words.prefix(isFirst ? 0 : context)
        let tail = words.suffix(isLast ? 0 : context)
        if words.count <= head.count + tail.count + context / 2 { return text(of: words) }
        return [text(of: head), "…", text(of: tail)].filter { !$0.isEmpty }.joined(separator: " ")
    }
}
