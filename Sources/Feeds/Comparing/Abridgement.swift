/// A poll's changes in short, for when they turn out too many to list: each list or object that has a great many is
/// one change, with `counts`. The innermost go first, so that a small change beside a huge one is still told.
///
/// It is made as the changes are found, and holds little however many there are.
struct Abridgement {
    /// A value on the way to the latest change.
    private struct Level {
        /// Where its changes start among all.
        let start: Int
        /// What the paths and labels of those take.
        var textSize = 0
        /// All that was found in it, listed or not.
        var tally = Tally()
    }

    /// What one value may have listed.
    private let mostListed: Int
    private let mostText: Int
    private(set) var changes: [Change] = []
    /// The whole data is the first.
    private var levels: [Level] = []
    /// The level that has too many changes already.
    private var fullLevel: Int?

    init(_ limits: ComparisonLimits) {
        mostListed = limits.changes / 200
        mostText = min(limits.text / 128, 64 << 10)
    }

    /// Whether the next change will only be counted.
    var isCounting: Bool { fullLevel != nil }

    mutating func enter() {
        if levels.isEmpty { levels.reserveCapacity(Report.usualDepth) }
        levels.append(Level(start: changes.count))
    }

    mutating func add(_ change: Change, textSize: Int) {
        levels[levels.count - 1].tally.count(change)
        guard !isCounting else { return }
        changes.append(change)
        grow(by: textSize)
    }

    /// `whole` gives a change at the value that is being left.
    mutating func leave(whole: () -> Change) {
        var level = levels.removeLast()
        if fullLevel == levels.count {
            fullLevel = nil
            if level.tally.total > 1 {
                var change = whole()
                change.counts = level.tally.counts
                changes.replaceSubrange(level.start..., with: [change])
                level.textSize = change.textSize
            }
        }
        guard !levels.isEmpty else { return }
        levels[levels.count - 1].tally.add(level.tally)
        if !isCounting { grow(by: level.textSize) }
    }

    private mutating func grow(by textSize: Int) {
        let last = levels.count - 1
        levels[last].textSize += textSize
        let isFull = changes.count - levels[last].start > mostListed || levels[last].textSize > mostText
        if isFull { fullLevel = last }
    }
}
