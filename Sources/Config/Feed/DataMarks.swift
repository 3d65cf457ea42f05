import Documents
import Feeds
import Timekeeping

/// What decides a feed's data, key by key, as short digests that give no value away. Comparing the daemon's with those
/// of a config on disk tells whether the stored history is still the data that this config would get.
package struct DataMarks: Equatable, Sendable {
    /// The edit needs more than the stored data.
    package struct Mismatch: Error {
        package let key: String
    }

    /// Keys whose added entries only reshape data that is already there.
    private static let reshapingKeys: Set = ["ignore", "keep", "lists"]

    private static let editPrefix = "edited."

    /// For each key that is set, a mark for each of its values.
    private let marks: [String: [String]]

    init(_ parts: [StoredDigest.Part]) {
        // `require` starts nothing afresh, but it judges the whole reply, which is not stored.
        let deciding = parts.filter { $0.digest == .identity || $0.key == "require" || $0.key == "values" }
        marks = Dictionary(deciding.map { ($0.key, $0.marks) }, uniquingKeysWith: +)
    }

    package init(json: JSON) {
        let keys = (json.members ?? []).filter { !$0.name.hasPrefix(Self.editPrefix) }
        let members = keys.map { ($0.name, $0.value.elements?.compactMap(\.string) ?? []) }
        marks = Dictionary(members, uniquingKeysWith: +)
    }

    package var json: JSON {
        let sorted = marks.sorted { $0.key < $1.key }
        return JSON(members: sorted.map { (name: $0.key, value: JSON(array: $0.value.map { JSON($0) })) })
    }

    /// With the time when each of the feed's values was last edited.
    package func json(withEdits times: [String: Timestamp]) -> JSON {
        let edits = times.sorted { $0.key < $1.key }.map { name, time in
            (name: Self.editPrefix + name, value: JSON(array: [JSON(String(time.milliseconds))]))
        }
        return JSON(members: (json.members ?? []) + edits)
    }

    package static func editTimes(in json: JSON) -> [String: Timestamp] {
        var times: [String: Timestamp] = [:]
        for (key, value) in json.members ?? [] where key.hasPrefix(editPrefix) {
            times[String(key.dropFirst(editPrefix.count))] = value[0]?.string.flatMap { Int64($0) }.map(Timestamp.init)
        }
        return times
    }

    /// What data with these marks has yet to go through, to be what `edited` would get.
    /// - Throws: If `edited` would get anything that such data lacks.
    package func reshaping(for edited: FeedConfig) throws(Mismatch) -> Reshaping {
        let wanted = edited.dataMarks.marks
        for key in Set(marks.keys).union(wanted.keys).subtracting(["values"]).sorted() {
            let old = marks[key] ?? []
            let new = wanted[key] ?? []
            let isOnlyAddedTo = Self.reshapingKeys.contains(key) && Set(old).isSubset(of: new)
            guard old == new || isOnlyAddedTo else { throw Mismatch(key: key) }
        }
        var reshaping = Reshaping()
        reshaping.appliesKeep = marks["keep"] != wanted["keep"]
        let ignored = Set(marks["ignore"] ?? [])
        let paths = zip(edited.recipe.options.ignore, wanted["ignore"] ?? [])
        reshaping.pathsToIgnore = paths.filter { _, mark in !ignored.contains(mark) }.map { path, _ in path }
        try addValues(of: edited.recipe, to: &reshaping)
        return reshaping
    }

    private func addValues(of recipe: Recipe, to reshaping: inout Reshaping) throws(Mismatch) {
        // The marks of `values` are those of a name and of its expression, in turn.
        let list = marks["values"] ?? []
        let pairs = stride(from: 1, to: list.count, by: 2).map { (list[$0 - 1], list[$0]) }
        let stored = Dictionary(pairs) { first, _ in first }
        let values = recipe.options.values?.all ?? []
        let edited = values.filter {
            stored[StoredDigest.mark(of: $0.name)] != StoredDigest.mark(of: $0.expression.text)
        }
        let names = Set(values.map(\.name))

        // Where only values were stored, an edited one has nothing else to be made of.
        let hasOnlyValues = !stored.isEmpty && recipe.wouldKeepOnlyValues
        let needsMore =
            values.isEmpty
            || edited.contains {
                !$0.expression.rootMembers.isSubset(of: names.subtracting([$0.name]))
                    || $0.expression.rootMembers.isEmpty
            }
        if hasOnlyValues && needsMore { throw Mismatch(key: "values") }

        let isOtherData = reshaping.appliesKeep && !hasOnlyValues
        reshaping.storedValues = isOtherData ? [] : recipe.options.values?.names(unaffectedBy: edited.map(\.name)) ?? []
        reshaping.isFormerValue = { !names.contains($0) && stored[StoredDigest.mark(of: $0)] != nil }
    }
}
