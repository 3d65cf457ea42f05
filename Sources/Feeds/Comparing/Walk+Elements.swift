import Documents

// XML cannot show that a lone element is a list, nor that an empty one could have children.
extension Walk {
    /// Compares two versions of an element whose form as JSON differs for those reasons. Nil for any other two.
    mutating func compareElements(_ old: Site, _ new: Site, note: Note?) -> Outcome? {
        if old.value.kind == .array, new.value.kind == .array { return nil }
        // Telling whether one element has replaced another is a kind of pairing.
        if new.value.kind == .object { effort.spendOnPairing(bytes: old.value.byteCount + new.value.byteCount) }
        if isAbandoned { return .settled }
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
            guard value.canIdentify, NameHint.isIDOfLoneRecord(name.plainText) else { return false }
            return old.value[name.plainText].map { $0 != value } ?? false
        }
        guard hasOtherID else { return false }
        // A rule inside is meant for a reading, whatever id that bears.
        guard !new.scope.hasRulesBelow, !new.scope.allowsDrift else { return false }
        // An element around records is a wrapper, and the news is inside it.
        guard !old.value.holdsRecords(within: 3), !new.value.holdsRecords(within: 3) else { return false }
        guard !new.value.mostlyAgrees(with: old.value) else { return false }
        let best = KeyInference(old: ListSide(old.asList), new: ListSide(new.asList))?.best(atLeast: .name)
        return best?.pairCount == 0
    }

    /// What a lone element that comes or goes would be called in a list. Nil for anything else.
    func label(ofElement element: Site) -> String? {
        guard readsXML, element.value.kind == .object else { return nil }
        if let name = element.value.label { return name }
        let none = ListSide(Site(value: [], scope: element.scope))
        let key = KeyInference(old: none, new: ListSide(element.asList))?.best(atLeast: .name)?.key
        return key?.label(for: element.value)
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

    /// Whether an element with children or attributes repeats inside it, at most so many levels down.
    fileprivate func holdsRecords(within levels: Int) -> Bool {
        if kind == .array { return self[0]?.kind == .object }
        return levels > 0 && eachMember.contains { $0.value.holdsRecords(within: levels - 1) }
    }

    /// Whether two members or more are equal, and they are most of all.
    fileprivate func mostlyAgrees(with other: JSON) -> Bool {
        let members = Array(eachMember.prefix(100))
        let equalCount = members.count { other[$0.name.plainText] == $0.value }
        return equalCount >= 2 && 2 * equalCount > members.count
    }

    fileprivate var isEmptyElement: Bool { kind == .string && byteCount == 2 }

    /// Whether it is an element that has children, or is all that is left of one.
    fileprivate var canBeParent: Bool {
        guard kind == .object else { return false }
        return byteCount == 2 || eachMember.contains { !$0.name.plainText.hasPrefix("@") && $0.name != "#text" }
    }
}
