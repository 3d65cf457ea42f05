import Documents

// XML cannot show that a lone element is a list, nor that an empty one could have children.
extension Walk {
    /// Compares two versions of an element whose form as JSON differs for those reasons. Nil for any other two.
    mutating func compareElements(_ old: Site, _ new: Site, note: Note?) -> Outcome? {
        if old.value.kind == .array, new.value.kind == .array { return nil }
        if old.value.kind == .array || new.value.kind == .array || new.scope.list != nil || isReplaced(old, by: new) {
            return compareAsLists(old, new, note: note)
        }
        if old.value.isEmptyElement, new.value.canBeParent {
            return compareObjects(Site(value: [:], scope: old.scope), new, note: note)
        }
        if new.value.isEmptyElement, old.value.canBeParent {
            return compareObjects(old, Site(value: [:], scope: new.scope), note: note)
        }
        return nil
    }

    private mutating func compareAsLists(_ old: Site, _ new: Site, note: Note?) -> Outcome {
        var listNote = note
        if old.value.kind != .array, let note {
            listNote = Note()
            listNote?.children[.index(0)] = note
        }
        let outcome = compareLists(old.asList, new.asList, note: listNote)
        guard new.value.kind != .array else { return outcome }

        // What is remembered goes back to the form of a lone element, unless there is more to it than one item.
        let reported = outcome.held ?? new.asList.value
        guard reported.items.count == 1, outcome.note?.saysNothingOfItself != false else {
            return Outcome(held: reported, note: outcome.note)
        }
        return Outcome(held: outcome.held?[0], note: outcome.note?.children[.index(0)])
    }

    /// Whether one lone element has taken the place of another, as their ids show.
    private func isReplaced(_ old: Site, by new: Site) -> Bool {
        guard old.value.kind == .object, new.value.kind == .object, !new.scope.isIndexed else { return false }
        guard case .member(let name) = report.trail.last else { return false }
        if report.trail.count == 1, name == rootElement { return false }
        let hasOtherID = new.value.eachMember.prefix(100).contains { name, value in
            guard value.canIdentify, NameHint(name.plainText) == .id else { return false }
            return old.value[name.plainText].map { $0 != value } ?? false
        }
        guard hasOtherID else { return false }
        // A level on a lone element is meant for a reading, whatever id that bears, and its crossing must not be lost.
        guard new.blanking({ !$0.scope.levels.isEmpty }) == new.value else { return false }
        let best = KeyInference(old: ListSide(old.asList), new: ListSide(new.asList))?.best(atLeast: .id)
        return best?.pairCount == 0
    }
}

extension Site {
    fileprivate var asList: Site {
        value.kind == .array ? self : Site(value: [value], scope: scope.aroundOnlyItem)
    }
}

extension JSON {
    /// The name of an object's member, if it has just one.
    var rootElement: JSON? {
        let first = Array(eachMember.prefix(2))
        return first.count == 1 ? first[0].name : nil
    }

    fileprivate var isEmptyElement: Bool { kind == .string && byteCount == 2 }

    /// Whether it is an element that has children, or is all that is left of one.
    fileprivate var canBeParent: Bool {
        guard kind == .object else { return false }
        return byteCount == 2 || eachMember.contains { !$0.name.plainText.hasPrefix("@") && $0.name != "#text" }
    }
}
