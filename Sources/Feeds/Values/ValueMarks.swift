import Documents
import Timekeeping

/// The members that a feed's config adds to its stored data, so that an edit of them is not taken for news: not in this
/// feed, nor in those that are made of it.
///
/// Its JSON is part of the store's format: for each name, `{mark, edited, new_meaning, outdated}`.
package struct ValueMarks: Equatable, Sendable {
    private struct Entry: Equatable {
        /// A digest of its expression. Nil if it is no value, or no longer.
        var mark: String?
        /// When it last changed for another reason than news.
        var editedAt: Timestamp?
        /// What it held before this time is not its past.
        var newMeaningAt: Timestamp?
        /// Whether its stored result is known to be wrong, and is to be replaced in silence.
        var isOutdated = false
    }

    /// The name that stands for all of the data. No value can have it.
    package static let wholeData = ""
    private static let forecast = "forecast"

    private var entries: [String: Entry] = [:]

    package init() {}

    /// For a feed's first data.
    package init(of recipe: Recipe) {
        entries = Self.marks(of: recipe).mapValues { Entry(mark: $0) }
    }

    private static func marks(of recipe: Recipe) -> [String: String] {
        var marks = recipe.options.values?.marks ?? [:]
        if recipe.keepsOnlyValues { marks[wholeData] = "values" }
        if recipe.options[WeatherOptions.self].forecast, marks[forecast] == nil { marks[forecast] = "on" }
        return marks
    }

    /// Moves to the values of `recipe`, and returns the names that this edits.
    package mutating func adopt(_ recipe: Recipe, at now: Timestamp) -> Set<String> {
        let wanted = Self.marks(of: recipe)
        if entries.isEmpty && wanted.isEmpty { return [] }
        var edited: Set<String> = []
        for name in Set(entries.keys).union(wanted.keys) {
            var entry = entries[name] ?? Entry()
            let isRedefined = entry.mark != wanted[name]
            guard isRedefined || entry.isOutdated else { continue }
            // A forecast means the same whenever it is there.
            if isRedefined && name != Self.forecast { entry.newMeaningAt = now }
            entries[name] = Entry(mark: wanted[name], editedAt: now, newMeaningAt: entry.newMeaningAt)
            edited.insert(name)
        }
        return edited
    }

    /// For when the history has been filled in, which changes every value that uses `past`.
    package mutating func outdateRecalling(in values: ComputedValues) {
        let recalling = values.all.filter { !$0.expression.recalls.isEmpty }.map(\.name)
        let unaffected = values.names(unaffectedBy: recalling)
        for name in values.all.map(\.name) where !unaffected.contains(name) { entries[name]?.isOutdated = true }
    }

    /// Notes the members of a derived feed that an edit of its inputs has touched. See `ValueEdit.probe`.
    package mutating func inherit(editsIn data: JSON, probe: JSON?, at now: Timestamp) {
        guard let new = data.byName, let probed = probe?.byName else {
            if data != probe { entries[Self.wholeData, default: Entry()].editedAt = now }
            return
        }
        for name in Set(new.keys).union(probed.keys) where new[name] != probed[name] {
            entries[name, default: Entry()].editedAt = now
            // Most of an object, such as a whole input, means what it did.
            if new[name]?.kind != .object { entries[name]?.newMeaningAt = now }
        }
    }

    package var editTimes: [String: Timestamp] { entries.compactMapValues(\.editedAt) }

    package var timesOfNewMeaning: [String: Timestamp] { entries.compactMapValues(\.newMeaningAt) }
}

extension ValueMarks {
    package init(stored: JSON) {
        for (name, entry) in stored.members ?? [] {
            entries[name] = Entry(
                mark: entry["mark"]?.string, editedAt: entry["edited"]?.millisecondTime,
                newMeaningAt: entry["new_meaning"]?.millisecondTime, isOutdated: entry["outdated"] == true)
        }
    }

    package var stored: JSON? {
        guard !entries.isEmpty else { return nil }
        let members = entries.sorted { $0.key < $1.key }.map { name, entry in
            let value = JSON(object: [
                "mark": entry.mark.map { JSON($0) }, "edited": entry.editedAt.map { JSON($0.milliseconds) },
                "new_meaning": entry.newMeaningAt.map { JSON($0.milliseconds) },
                "outdated": entry.isOutdated ? true : nil,
            ])
            return (name: name, value: value)
        }
        return JSON(members: members)
    }
}

extension JSON {
    /// A stored time.
    var millisecondTime: Timestamp? { int.map { Timestamp(milliseconds: Int64($0)) } }
}
