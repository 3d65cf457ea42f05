import Documents

extension Walk {
    mutating func compareObjects(_ old: Site, _ new: Site, note: Note?) -> Outcome {
        var oldMembers = MemberFinder(old.value)
        var draft = ObjectDraft()
        for (name, value) in new.value.eachMember {
            if isAbandoned { return .settled }
            guard let oldValue = oldMembers.take(name) else {
                add(name, new.member(name, value), in: old, note: note, to: &draft)
                continue
            }
            let memberNote = note?.children[.member(name.plainText)]
            if memberNote == nil, oldValue.isIdentical(to: value) { continue }
            let outcome = compare(
                old.member(name, oldValue), new.member(name, value), note: memberNote, at: .member(name: name))
            draft.record(outcome, for: name)
        }
        for (name, value) in oldMembers.untaken {
            if isAbandoned { return .settled }
            remove(name, old.member(name, value), note: note?.children[.member(name.plainText)], from: &draft)
        }
        return draft.outcome(for: new.value)
    }

    /// `note` is that of the object.
    private mutating func add(_ name: JSON, _ member: Site, in old: Site, note: Note?, to draft: inout ObjectDraft) {
        if readsXML, member.value.kind == .array {
            let outcome = compare(old.member(name, []), member, note: nil, at: .member(name: name))
            return draft.record(outcome, for: name)
        }
        guard !member.scope.isQuiet else { return }
        if let polls = wait(after: note?.arriving[name.plainText]) {
            draft.leaveOut(name, polls: polls)
        } else {
            report.add(Change(op: .added, label: label(ofElement: member), new: member.value), at: .member(name: name))
        }
    }

    /// `note` is that of the member.
    private mutating func remove(_ name: JSON, _ member: Site, note: Note?, from draft: inout ObjectDraft) {
        if readsXML, member.value.kind == .array {
            let outcome = compare(member, Site(value: [], scope: member.scope), note: note, at: .member(name: name))
            // An empty list stays as reported while it has a note, such as what left its window.
            if let kept = outcome.note { draft.keepRemoved(name, outcome.held ?? [], note: kept) }
        } else if let kept = remove(member, note: note, label: label(ofElement: member), at: .member(name: name)) {
            draft.keepRemoved(name, member.value, note: kept)
        }
    }
}

/// Hands out an object's members by name. While they are asked for in their own order, that takes no table.
private struct MemberFinder {
    private var upcoming: JSON.Members
    private var rest: [(name: JSON, value: JSON)] = []
    private var untakenPositions: [JSON: Int]?

    init(_ object: JSON) {
        upcoming = object.eachMember
    }

    mutating func take(_ name: JSON) -> JSON? {
        if untakenPositions == nil {
            guard let next = upcoming.next() else { return nil }
            if next.name.isIdentical(to: name) { return next.value }
            rest = [next] + upcoming
            untakenPositions = Dictionary(zip(rest.map(\.name), 0...), uniquingKeysWith: max)
        }
        return untakenPositions?.removeValue(forKey: name).map { rest[$0].value }
    }

    var untaken: [(name: JSON, value: JSON)] {
        untakenPositions?.values.sorted().map { rest[$0] } ?? Array(upcoming)
    }
}

/// Where the object as reported will differ from the new one.
private struct ObjectDraft {
    private var held: [JSON: JSON] = [:]
    private var removed: [(name: String, value: JSON)] = []
    private var arriving: [String: Int] = [:]
    private var notes: [Step: Note] = [:]

    mutating func record(_ outcome: Outcome, for name: JSON) {
        if let value = outcome.held { held[name] = value }
        if let note = outcome.note { notes[.member(name.plainText)] = note }
    }

    mutating func leaveOut(_ name: JSON, polls: Int) {
        arriving[name.plainText] = polls
    }

    mutating func keepRemoved(_ name: JSON, _ value: JSON, note: Note) {
        removed.append((name.plainText, value))
        notes[.member(name.plainText)] = note
    }

    func outcome(for new: JSON) -> Outcome {
        var outcome = Outcome.settled
        if !held.isEmpty || !removed.isEmpty || !arriving.isEmpty {
            let members = new.eachMember.map { (name: $0.plainText, value: held[$0] ?? $1) }
            outcome.held = JSON(members: members.filter { arriving[$0.name] == nil } + removed)
        }
        if !notes.isEmpty || !arriving.isEmpty {
            outcome.note = Note()
            outcome.note?.children = notes
            outcome.note?.arriving = arriving
        }
        return outcome
    }
}
