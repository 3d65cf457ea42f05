import Store

/// What followers keep in the store, and what they read there beside events.
extension AsyncStore {
    /// Stores a follower's cursor at once, since only a stored cursor keeps its events from being pruned.
    package func start(cursor: Int64, note: [UInt8]?, of key: String) {
        commits.submit(Commit([.cursor(cursor, of: key), .note(.delivery, name: key, value: note)]))
    }

    /// Stores the cursor with the next commit, or within a second.
    package func move(cursor: Int64, of key: String) {
        commits.submitDeferred(.cursor(cursor, of: key), key: key)
    }

    /// Likewise for what else a follower must remember. It is written with a cursor that was moved in the same turn.
    package func keep(note: [UInt8], of key: String) {
        commits.submitDeferred(.note(.delivery, name: key, value: note), key: Self.noteKey(of: key))
    }

    /// Calls `proceed` once cursors and notes are stored, so that a kill then repeats nothing that came before.
    /// While the store cannot be written, delivery goes on without that.
    package func afterStoringCursors(_ proceed: @escaping () -> Void) {
        guard failure == nil else { return proceed() }
        commits.submit(Commit(), done: proceed)
    }

    /// Forgets followers that have gone, whose cursors would otherwise keep events from being pruned.
    package func removeCursors(_ keys: some Collection<String>) {
        var writes: [Write] = []
        for key in keys {
            commits.cancelDeferred(key: key)
            commits.cancelDeferred(key: Self.noteKey(of: key))
            writes += [.note(.cursor, name: key, value: nil), .note(.delivery, name: key, value: nil)]
        }
        commits.submit(Commit(writes))
    }

    /// Does work off the loop that may look into the store, on threads that no poll waits for.
    package func consult<Output: Sendable>(
        _ query: @escaping Query<Output>, then deliver: @escaping (Result<Output, StoreError>) -> Void
    ) {
        read(bytes: nil, query, then: deliver)
    }

    private static func noteKey(of key: String) -> String { "note of \(key)" }
}

extension FeedRunner {
    /// Whether the last that was told of its health is a `failed` event.
    package var isInOutage: Bool { record.isOutageTold }
}
