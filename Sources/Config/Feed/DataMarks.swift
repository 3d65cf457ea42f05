import Documents
import Feeds

/// What decides a feed's data, key by key, as short digests that give no value away. Comparing the daemon's with those
/// of a config on disk tells whether the stored history is still the data that this config would get.
package struct DataMarks: Equatable, Sendable {
    /// The edit needs more than the stored data.
    package struct Mismatch: Error {
        package let key: String
    }

    /// Keys whose added entries only reshape data that is already there.
    private static let reshapingKeys: Set = ["ignore", "lists"]

    /// For each key that is set, a mark for each of its values.
    private let marks: [String: [String]]

    init(_ parts: [StoredDigest.Part]) {
        // `require` starts nothing afresh, but it judges the whole reply, which is not stored.
        let deciding = parts.filter { $0.digest == .identity || $0.key == "require" }
        marks = Dictionary(deciding.map { ($0.key, $0.marks) }, uniquingKeysWith: +)
    }

    package init(json: JSON) {
        let members = (json.members ?? []).map { ($0.name, $0.value.elements?.compactMap(\.string) ?? []) }
        marks = Dictionary(members, uniquingKeysWith: +)
    }

    package var json: JSON {
        let sorted = marks.sorted { $0.key < $1.key }
        return JSON(members: sorted.map { (name: $0.key, value: JSON(array: $0.value.map { JSON($0) })) })
    }

    /// The `ignore` paths of `edited` that data with these marks has yet to lose.
    /// - Throws: If `edited` would get anything that such data lacks.
    package func pathsLeftToIgnore(by edited: FeedConfig) throws(Mismatch) -> [JSONPath] {
        let wanted = edited.dataMarks.marks
        for key in Set(marks.keys).union(wanted.keys).sorted() {
            let old = marks[key] ?? []
            let new = wanted[key] ?? []
            let isOnlyAddedTo = Self.reshapingKeys.contains(key) && Set(old).isSubset(of: new)
            guard old == new || isOnlyAddedTo else { throw Mismatch(key: key) }
        }
        let ignored = Set(marks["ignore"] ?? [])
        let paths = zip(edited.recipe.options.ignore, wanted["ignore"] ?? [])
        return paths.filter { _, mark in !ignored.contains(mark) }.map { path, _ in path }
    }
}
