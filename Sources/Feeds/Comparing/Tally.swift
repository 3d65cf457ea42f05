/// A number of changes, by op.
struct Tally {
    var changed = 0
    var added = 0
    var removed = 0
    var moved = 0
    var crossed = 0

    var total: Int { changed + added + removed + moved + crossed }

    /// The ops that occur, as a change's `counts` has them.
    var counts: [Change.Op: Int] {
        [.changed: changed, .added: added, .removed: removed, .moved: moved, .crossed: crossed].filter { $0.value > 0 }
    }

    /// A change that stands for many counts as all of them.
    mutating func count(_ change: Change, as step: Int = 1) {
        guard let counts = change.counts else { return add(step, to: change.op) }
        for (op, count) in counts { add(step * count, to: op) }
    }

    mutating func add(_ other: Tally) {
        changed += other.changed
        added += other.added
        removed += other.removed
        moved += other.moved
        crossed += other.crossed
    }

    private mutating func add(_ count: Int, to op: Change.Op) {
        switch op {
        case .changed: changed += count
        case .added: added += count
        case .removed: removed += count
        case .moved: moved += count
        case .crossed: crossed += count
        }
    }
}
