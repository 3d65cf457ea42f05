import Documents

/// The way to a note's value, as memory stores it: under `at` as it is, or under `next` in terms of the note before.
///
/// In `next`, an index is the distance from the other note's, as long as both ways have led to the same list. So an item
/// that is put into a long list changes the text of one note, and not that of all after it.
struct Way {
    private var steps: [Step]
    private(set) var isRelative = false

    init(_ location: [Step], after previous: [Step]) {
        steps = location
        for (depth, other) in zip(location.indices, previous) {
            if case .index(let index) = location[depth], case .index(let origin) = other {
                steps[depth] = .index(index - origin)
                isRelative = true
            }
            if location[depth] != other { break }
        }
    }

    init(stored note: JSON) {
        isRelative = note["next"] != nil
        let tokens = (note["next"] ?? note["at"])?.elements ?? []
        steps = tokens.map { token in token.int.map(Step.index) ?? .member(token.plainText) }
    }

    func location(after previous: [Step]) -> [Step] {
        guard isRelative else { return steps }
        var location = steps
        for (depth, other) in zip(location.indices, previous) {
            if case .index(let distance) = steps[depth], case .index(let origin) = other {
                location[depth] = .index(origin &+ distance)
            }
            if location[depth] != other { break }
        }
        return location
    }

    var json: JSON {
        let tokens = steps.map { step in
            switch step {
            case .member(let name): JSON(name)
            case .index(let index): JSON(index)
            }
        }
        return JSON(array: tokens)
    }
}
