import Documents

extension JSON {
    /// Stored data as the latest edition would have read it, as far as one reply shows: `earlier` and `latest` are that
    /// reply in the two editions. What the server has changed since stays as it was stored, to be reported.
    ///
    /// Nil stands for a member that is absent. `scope` has the rules in force at `earlier`.
    func upgraded(from earlier: JSON?, to latest: JSON?, in scope: Scope) -> JSON? {
        if earlier == latest { return self }
        if self == earlier { return latest }
        guard let earlier, let latest, kind == earlier.kind, kind == latest.kind else { return self }
        switch kind {
        case .object: return upgradedObject(from: earlier, to: latest, in: scope)
        case .array: return upgradedList(from: earlier.elements ?? [], to: latest.elements ?? [], in: scope)
        default: return self
        }
    }

    private func upgradedObject(from earlier: JSON, to latest: JSON, in scope: Scope) -> JSON {
        let kept = (members ?? []).compactMap { name, value in
            value.upgraded(from: earlier[name], to: latest[name], in: scope.member(JSON(name)))
                .map { (name: name, value: $0) }
        }
        let newlyRead = (latest.members ?? []).filter { self[$0.name] == nil && earlier[$0.name] == nil }
        return JSON(members: kept + newlyRead)
    }

    /// Both editions find the same items in the same order, so an item's place in `earlier` is its place in `latest`.
    private func upgradedList(from earlier: [JSON], to latest: [JSON], in scope: Scope) -> JSON {
        guard earlier.count == latest.count else { return self }
        var items = elements ?? []
        for (index, place) in Self.places(of: items, in: earlier, rule: scope.list) {
            let item = items[index]
            items[index] =
                item.upgraded(from: earlier[place], to: latest[place], in: scope.item(place)) ?? item
        }
        return JSON(array: items)
    }

    /// Pairs the items one to one, as a comparison would. New items come at the top, so equal ones pair from the end.
    private static func places(of stored: [JSON], in earlier: [JSON], rule: ListRule?) -> [(index: Int, place: Int)] {
        func reversed(_ items: [JSON]) -> Site { Site(value: JSON(array: items.reversed()), scope: Scope()) }
        let pairing = ListPairing(
            reversed(stored), reversed(earlier), rule: rule, note: nil, window: nil, waitsToConfirm: false)
        return pairing.pairs.map { (index: stored.count - 1 - $0.origin, place: earlier.count - 1 - $0.index) }
    }
}
