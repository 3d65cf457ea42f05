import Documents

extension Walk {
    /// A number, and the way it was written, which may be as a string.
    typealias Quantity = (json: JSON, number: Number)

    /// Compares two numbers that a rule covers.
    mutating func compareNumbers(_ old: Quantity, _ new: Quantity, in scope: Scope, note: Note?) -> Outcome {
        let next = Note()
        let hasLevels = !scope.levels.isEmpty
        if hasLevels {
            let previous = note?.last.flatMap { last in last.numeric.map { (last, $0) } } ?? old
            next.sides = crossLevels(from: previous, to: new, in: scope, remembered: note?.sides ?? [])
        }

        var held: JSON?
        let reportsOnlyCrossings = hasLevels && scope.minChange == nil
        if !reportsOnlyCrossings, old.json != new.json {
            if old.number == new.number || scope.minChange?.isReached(from: old.number, to: new.number) == false {
                held = old.json
            } else if let polls = wait(after: note?.polls) {
                held = old.json
                next.polls = polls
            } else {
                report.add(Change(op: .changed, old: old.json, new: new.json))
            }
        }
        if hasLevels, held != nil {
            let isAcrossLevel = scope.levels.contains { (old.number >= $0) != (new.number >= $0) }
            if isAcrossLevel || !savings.notesFewerValues { next.last = new.json }
        }
        return Outcome(held: held, note: next.nonEmpty)
    }

    /// Reports crossings in the order they were passed, and gives the sides that the new value would not tell.
    private mutating func crossLevels(
        from previous: Quantity, to new: Quantity, in scope: Scope, remembered: [Note.Side]
    ) -> [Note.Side] {
        let ascending = Set(scope.levels).sorted()
        var sides: [Note.Side] = []
        for level in new.number < previous.number ? ascending.reversed() : ascending {
            var side =
                remembered.first { $0.level == level }
                ?? Note.Side(level: level, isAbove: previous.number >= level, polls: 0)
            let isAcross =
                side.isAbove ? new.number < level - scope.hysteresis : new.number >= level + scope.hysteresis
            side.polls = isAcross ? wait(after: side.polls) ?? 0 : 0
            if isAcross, side.polls == 0 {
                side.isAbove.toggle()
                let direction: Change.Direction = side.isAbove ? .up : .down
                report.add(Change(op: .crossed, old: previous.json, new: new.json, level: level, direction: direction))
            }
            if side.isAbove != (new.number >= level) { sides.append(side) }
        }
        return sides.sorted { $0.level < $1.level }
    }
}
