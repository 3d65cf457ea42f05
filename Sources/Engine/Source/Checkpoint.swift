import Documents

/// What a source wants back at the feed's next poll, such as a cursor. The engine stores it with the poll's events,
/// empties it when the feed starts afresh, and never looks inside.
///
/// Its values are stored among those of `FeedRecord`, so their names must differ from that one's.
package struct Checkpoint: Equatable, Sendable {
    struct Entry: Equatable {
        let name: String
        var value: JSON
    }

    /// In order of name. There are only a few.
    private(set) var entries: [Entry] = []

    package init() {}

    package subscript(name: String) -> JSON? {
        get { entries.first { $0.name == name }?.value }
        set {
            entries.removeAll { $0.name == name }
            guard let newValue else { return }
            let place = entries.firstIndex { $0.name > name } ?? entries.endIndex
            // Copied, so that a small value does not keep alive the document that it was part of.
            entries.insert(Entry(name: name, value: JSON(trusted: newValue.bytes)), at: place)
        }
    }
}
