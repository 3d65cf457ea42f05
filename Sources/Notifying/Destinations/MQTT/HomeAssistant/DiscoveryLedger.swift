import Documents
import Engine
import Store

/// The topics at which a sink may have left something for Home Assistant, by feed. It is in the store, so that what
/// leaves the config while the daemon is stopped is still removed.
final class DiscoveryLedger {
    private(set) var topics: [String: Set<String>] = [:]
    private let store: AsyncStore
    /// A note's name is this and a feed's. Neither a sink's name nor a feed's has a slash.
    private let prefix: String

    init(sinkName: String, store: AsyncStore) {
        self.store = store
        prefix = sinkName + "/"
    }

    func load(done: @escaping (StoreError?) -> Void) {
        store.readNotes(.discovery, withPrefix: prefix) { [self] result in
            switch result {
            case .success(let notes):
                topics = notes.mapValues { Set((try? JSON(parsing: $0))?.elements?.compactMap(\.string) ?? []) }
                done(nil)
            case .failure(let error):
                done(error)
            }
        }
    }

    /// `done` is called once that is stored, which may be before this returns.
    func set(_ new: Set<String>, for feed: String, done: @escaping () -> Void) {
        guard new != topics[feed] ?? [] else { return done() }
        topics[feed] = new.isEmpty ? nil : new
        let note = new.isEmpty ? nil : JSON(array: new.sorted().map { JSON($0) })
        store.saveNote(.discovery, named: prefix + feed, value: note?.bytes, done: done)
    }
}
