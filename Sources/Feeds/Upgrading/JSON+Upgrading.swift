import Documents

extension JSON {
    /// Stored data as the latest edition would have read it, as far as one reply shows: `earlier` and `latest` are that
    /// reply in the two editions. What the server has changed since stays as it was stored, to be reported.
    ///
    /// Nil stands for a member that is absent.
    func upgraded(from earlier: JSON?, to latest: JSON?) -> JSON? {
        if earlier == latest { return self }
        if self == earlier { return latest }
        guard let earlier, let latest, kind == earlier.kind, kind == latest.kind else { return self }
        switch kind {
        case .object: return upgradedObject(from: earlier, to: latest)
        case .array: return upgradedList(from: earlier.elements ?? [], to: latest.elements ?? [])
        default: return self
        }
    }

    private func upgradedObject(from earlier: JSON, to latest: JSON) -> JSON {
        let kept = (members ?? []).compactMap { name, value in
            value.upgraded(from: earlier[name], to: latest[name]).map { (name: name, value: $0) }
        }
        let newlyRead = (latest.members ?? []).filter { self[$0.name] == nil && earlier[$0.name] == nil }
        return JSON(members: kept + newlyRead)
    }

    /// Both editions find the same items in the same order. A stored item is the one that equals it, else the one with
    /// its `id`.
    private func upgradedList(from earlier: [JSON], to latest: [JSON]) -> JSON {
        guard earlier.count == latest.count else { return self }
        let places = Dictionary(zip(earlier, earlier.indices)) { first, _ in first }
        let placesByID = Dictionary(grouping: earlier.indices) { earlier[$0]["id"] }
        let items = (elements ?? []).map { item in
            if let place = places[item] { return latest[place] }
            guard let id = item["id"], let sharing = placesByID[id], sharing.count == 1 else { return item }
            return item.upgraded(from: earlier[sharing[0]], to: latest[sharing[0]]) ?? item
        }
        return JSON(array: items)
    }
}
