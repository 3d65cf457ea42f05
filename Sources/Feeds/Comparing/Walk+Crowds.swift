import Documents

/// What a comparison gives up when it would note too much for the next. Each applies as narrowly as it can.
struct Savings {
    /// After this many, the whole data is taken as one crowd.
    private static let mostCrowds = 4

    /// Whether a number's value at the previous poll is noted only if a level lies between it and the reported one.
    private(set) var notesFewerValues = false
    /// The paths of the lists and objects whose changes wait for `confirm` together.
    private(set) var crowds: Set<[String]> = []

    /// Gives up one more thing, after a walk that spent most of its budget at `path`. False if nothing is left.
    mutating func increase(afterCrowdAt path: [String], waitsToConfirm: Bool) -> Bool {
        guard notesFewerValues else {
            notesFewerValues = true
            return true
        }
        guard waitsToConfirm, !crowds.contains([]) else { return false }
        let mayHelp = !crowds.contains(path) && crowds.count < Self.mostCrowds
        crowds.insert(mayHelp ? path : [])
        return true
    }
}

extension Walk {
    /// Compares the value that the trail leads to, as one crowd if it is one.
    mutating func compareHere(_ old: Site, _ new: Site, note: Note?) -> Outcome {
        let depth = report.trail.count
        if confirm > 1, savings.crowds.contains(where: { $0.count == depth }), savings.crowds.contains(path) {
            return compareCrowd(old, new, note: note)
        }
        let spentBefore = budget.spent
        let outcome = compare(old, new, note: note)
        let tookMost = 2 * (budget.spent - spentBefore) > budget.spent
        if budget.isSpent, tookMost, crowdedPath == nil { crowdedPath = path }
        return outcome
    }

    private var path: [String] { report.trail.map(\.segment) }

    /// The value stays as it was reported until enough polls in a row have found it crowded.
    private mutating func compareCrowd(_ old: Site, _ new: Site, note: Note?) -> Outcome {
        guard let polls = wait(after: note?.crowdedPolls) else {
            let usual = confirm
            confirm = 1
            defer { confirm = usual }
            return compare(old, new, note: note)
        }
        let kept = note ?? Note()
        kept.forgetWaits()
        kept.crowdedPolls = polls
        return Outcome(held: old.value, note: kept)
    }
}

extension Note {
    /// A poll that did not look at a value breaks its run of polls in a row.
    fileprivate func forgetWaits() {
        polls = 0
        movePolls = 0
        crowdedPolls = 0
        arriving = [:]
        for index in sides.indices { sides[index].polls = 0 }
        for child in children.values { child.forgetWaits() }
    }
}
