import Documents

/// The parts of new data that differ from the stored data because of an edit of `values`, and are no news.
///
/// They are found with a probe: the same data, with a stand-in for each edited member. What is made of such a member,
/// however far down a chain of feeds, is where the two differ.
package struct ValueEdit: Sendable {
    /// Nil stands for an edit of all the data.
    let probe: JSON?

    package init(probe: JSON?) { self.probe = probe }

    /// `data` with a stand-in for each of these members, whether it has them or not.
    package static func probe(of data: JSON, edited names: Set<String>) -> JSON? {
        guard let members = data.members, !names.contains(ValueMarks.wholeData) else { return nil }
        let standIns = names.sorted().map { (name: $0, value: JSON("edited \($0)")) }
        return JSON(members: members.filter { !names.contains($0.name) } + standIns)
    }

    /// What a comparison starts from, as if the edited parts had always been as they are in `new`.
    package func settle(previous: JSON, memory: JSON?, new: JSON) -> (previous: JSON, memory: JSON?) {
        guard let probe else { return (new, nil) }
        var remembered = memory.map(Memory.init(json:)) ?? Memory()
        if let reported = remembered.reported {
            remembered.reported = Self.settled(reported, note: nil, new: new, probe: probe)
        }
        let settled = Self.settled(previous, note: remembered.note, new: new, probe: probe)
        return (settled ?? new, remembered.json)
    }

    /// Nil is a member that is absent. What `note` remembers of an edited member is dropped.
    private static func settled(_ old: JSON?, note: Note?, new: JSON?, probe: JSON?) -> JSON? {
        if new == probe { return old }
        guard let oldMembers = old?.byName, let newMembers = new?.byName, let probed = probe?.byName else { return new }
        let added = (new?.members ?? []).map(\.name).filter { oldMembers[$0] == nil }
        let members = ((old?.members ?? []).map(\.name) + added).compactMap { name in
            let isReplaced = newMembers[name] != probed[name] && probed[name]?.kind != .object
            if isReplaced { note?.children[.member(name)] = nil }
            let inner = note?.children[.member(name)]
            let value = settled(oldMembers[name], note: inner, new: newMembers[name], probe: probed[name])
            return value.map { (name: name, value: $0) }
        }
        return JSON(members: members)
    }
}

extension JSON {
    /// An object's members, for when many are looked up.
    var byName: [String: JSON]? {
        members.map { members in Dictionary(members.map { ($0.name, $0.value) }) { first, _ in first } }
    }
}
