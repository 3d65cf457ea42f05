import Documents
import Timekeeping

/// The `values` that a feed's stored data was made with, so that an edit of them is not taken for news.
///
/// Its JSON is part of the store's format: for each name, a digest and, if it has been edited, the time.
package struct ValueMarks: Equatable, Sendable {
    private struct Entry: Equatable {
        let mark: String
        var editedAt: Timestamp?
    }

    /// The name that says that the data is the values alone. No value can have it.
    private static let alone = ""

    private var entries: [String: Entry] = [:]

    package init() {}

    /// For a feed's first data.
    package init(of recipe: Recipe) {
        entries = recipe.options.values?.marks.mapValues { Entry(mark: $0) } ?? [:]
        if recipe.keepsOnlyValues { entries[Self.alone] = Entry(mark: "") }
    }

    /// Moves to the values of `recipe`, and returns what that edits. Nil if nothing.
    package mutating func adopt(_ recipe: Recipe, at now: Timestamp) -> ValueEdit? {
        if entries.isEmpty && recipe.options.values == nil { return nil }
        let wanted = ValueMarks(of: recipe).entries
        let edited = Set(entries.keys).union(wanted.keys).filter { entries[$0]?.mark != wanted[$0]?.mark }
        for name in edited { entries[name] = wanted[name].map { Entry(mark: $0.mark, editedAt: now) } }
        return edited.isEmpty ? nil : ValueEdit(names: edited.contains(Self.alone) ? nil : edited)
    }

    /// When the member came to mean what it does, if that was after the feed's first data.
    package func editTime(of member: String?) -> Timestamp? { member.flatMap { entries[$0]?.editedAt } }
}

extension ValueMarks {
    package init(stored: JSON) {
        for (name, entry) in stored.members ?? [] {
            entries[name] = Entry(mark: entry[0]?.string ?? "", editedAt: entry[1]?.millisecondTime)
        }
    }

    package var stored: JSON? {
        guard !entries.isEmpty else { return nil }
        let members = entries.sorted { $0.key < $1.key }.map { name, entry in
            let time = entry.editedAt.map { [JSON($0.milliseconds)] } ?? []
            return (name: name, value: JSON(array: [JSON(entry.mark)] + time))
        }
        return JSON(members: members)
    }
}

/// The members that differ from the stored data because `values` was edited.
package struct ValueEdit: Sendable {
    /// Nil for all of them.
    let names: Set<String>?

    /// What a comparison starts from, as if those members had always been as they are in `new`.
    package func settle(previous: JSON, memory: JSON?, new: JSON) -> (previous: JSON, memory: JSON?) {
        guard let names else { return (new, nil) }
        let edited = (new.members ?? []).filter { names.contains($0.name) }
        func settled(_ data: JSON) -> JSON {
            data.members.map { members in JSON(members: members.filter { !names.contains($0.name) } + edited) } ?? data
        }
        var remembered = memory.map(Memory.init(json:)) ?? Memory()
        remembered.reported = remembered.reported.map(settled)
        for name in names { remembered.note?.children[.member(name)] = nil }
        return (settled(previous), remembered.json)
    }
}

extension JSON {
    /// A stored time.
    var millisecondTime: Timestamp? { int.map { Timestamp(milliseconds: Int64($0)) } }
}
