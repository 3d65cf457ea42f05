/// Chooses which items of a reordered list stayed, so that the others are the fewest moves that explain it.
enum Ranking {
    /// An item that is in both lists, in half the room that three `Int`s take.
    struct Item {
        private let numbers: (origin: Int32, from: Int32, to: Int32)

        init(origin: Int, from: Int, to: Int) {
            numbers = (Int32(clamping: origin), Int32(clamping: from), Int32(clamping: to))
        }

        /// Its position in the old list, from 0.
        var origin: Int { Int(numbers.origin) }
        var from: Int { Int(numbers.from) }
        var to: Int { Int(numbers.to) }
    }

    /// The worth of a run of items that keep their order, by falling importance, and the run's last item.
    private struct Run {
        var length: Int32 = 0
        var unchanged: Int32 = 0
        var notRisen: Int32 = 0
        var last: Int32 = -1
        /// Of two items that both fell or both rose, the one that rose against the other is the one that moved.
        var placesFallen = 0

        func beats(_ other: Run) -> Bool {
            (length, unchanged, notRisen, placesFallen)
                > (other.length, other.unchanged, other.notRisen, other.placesFallen)
        }

        func extended(with item: Item, at position: Int) -> Run {
            Run(
                length: length + 1, unchanged: unchanged + (item.to == item.from ? 1 : 0),
                notRisen: notRisen + (item.to >= item.from ? 1 : 0), last: Int32(clamping: position),
                placesFallen: placesFallen + item.to - item.from)
        }
    }

    /// For each item, given in the new order, whether it is in the best run.
    static func stayers(among items: [Item]) -> [Bool] {
        if zip(items, items.dropFirst()).allSatisfy({ $0.origin < $1.origin }) { return items.map { _ in true } }

        // A Fenwick tree over old positions, which gives the best run that ends before any of them.
        var tree = [Run](repeating: Run(), count: (items.lazy.map(\.origin).max() ?? 0) + 2)
        var previous = [Int32](repeating: -1, count: items.count)
        var best = Run()
        for (position, item) in items.enumerated() {
            var before = Run()
            var node = item.origin
            while node > 0 {
                if tree[node].beats(before) { before = tree[node] }
                node -= node & -node
            }
            let run = before.extended(with: item, at: position)
            previous[position] = before.last
            if run.beats(best) { best = run }
            node = item.origin + 1
            while node < tree.count, run.beats(tree[node]) {
                tree[node] = run
                node += node & -node
            }
        }

        var stays = [Bool](repeating: false, count: items.count)
        var position = Int(best.last)
        while position >= 0 {
            stays[position] = true
            position = Int(previous[position])
        }
        return stays
    }
}
