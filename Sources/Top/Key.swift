enum Key: Equatable {
    case character(Character)
    case up, down, left, right, pageUp, pageDown, home, end
    case enter, escape, backspace, clearLine, interrupt
}

/// The selected row of a list, and the part of the list that is on the screen.
struct Selection {
    private(set) var index = 0
    private var top = 0

    func visibleRows(of count: Int, height: Int) -> Range<Int> {
        min(top, count)..<min(top + height, count)
    }

    /// Selects the nearest row there is, and scrolls no more than it must to show it.
    mutating func select(_ row: Int, of count: Int, height: Int) {
        index = max(min(row, count - 1), 0)
        top = max(min(top, index, count - height), index - height + 1, 0)
    }

    /// The row that `key` moves to from `row`, if it is a key that moves.
    static func destination(of key: Key, from row: Int, height: Int) -> Int? {
        switch key {
        case .up, .character("k"): row - 1
        case .down, .character("j"): row + 1
        case .pageUp: row - height
        case .pageDown, .character(" "): row + height
        case .home, .character("g"): 0
        case .end, .character("G"): .max
        default: nil
        }
    }
}
