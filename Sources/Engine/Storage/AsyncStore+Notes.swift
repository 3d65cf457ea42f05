import Store

/// Notes that a sink keeps for itself.
extension AsyncStore {
    /// The notes whose names start with `prefix`, by the rest of their names, as all earlier saves have left them.
    package func readNotes(
        _ kind: NoteKind, withPrefix prefix: String,
        then deliver: @escaping (Result<[String: [UInt8]], StoreError>) -> Void
    ) {
        let query: Query<[String: [UInt8]]> = { reader throws(StoreError) in
            let notes = try reader.notes(kind).filter { $0.key.hasPrefix(prefix) }
            return Dictionary(notes.map { (String($0.key.dropFirst(prefix.count)), $0.value) }) { first, _ in first }
        }
        commits.submit(Commit()) { [self] in read(bytes: nil, query, then: deliver) }
    }

    /// Nil removes the note.
    package func saveNote(_ kind: NoteKind, named name: String, value: [UInt8]?, done: @escaping () -> Void) {
        commits.submit(Commit([.note(kind, name: name, value: value)]), done: done)
    }
}
