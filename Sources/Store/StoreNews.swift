/// What a daemon has learnt of a store that it shares with others.
package struct StoreNews: Sendable {
    package let storeID: String
    package let span: EventSpan
    /// Nil if it was not asked for.
    package var bytes: Int?
    /// The notes that were written since the last news, by name.
    package var notes: [NoteKind: [String: [UInt8]]] = [:]
    /// The first of the events since the last news, which may not be all of them.
    package var events: [Event] = []
}

extension StoreNews {
    /// With every note of the `kinds`.
    package init(storeID: String, kinds: [NoteKind], reader: any StoreReader) throws(StoreError) {
        self.init(storeID: storeID, span: try reader.eventSpan())
        for kind in kinds { notes[kind] = try reader.notes(kind) }
    }
}
