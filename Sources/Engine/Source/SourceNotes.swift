import Documents
import Store
import Timekeeping

/// Small values that sources share and that outlive a restart, such as what is left of a budget.
///
/// They are all read at the start and kept in memory, so a source never waits for one.
package final class SourceNotes {
    package enum Topic: CaseIterable, Sendable {
        /// By host name.
        case host
        /// By budget name.
        case budget
        /// By feed name: its last call against a budget.
        case call

        fileprivate var kind: NoteKind {
            switch self {
            case .host: .host
            case .budget: .budget
            case .call: .call
            }
        }
    }

    /// A nil value removes the note.
    package typealias Change = (topic: Topic, name: String, value: JSON?)

    private var values: [Topic: [String: JSON]] = [:]
    private let commits: CommitQueue?

    /// Notes that last only as long as the process.
    package init() { commits = nil }

    /// Blocks while it reads, so call it before the loop runs.
    package init(store: AsyncStore) throws(StoreError) {
        commits = store.commits
        guard !store.isStandingBy else { return }
        for topic in Topic.allCases {
            let stored = try store.readAtStart { reader throws(StoreError) in try reader.notes(topic.kind) }
            // A damaged note costs one wait or one count, which is no reason to refuse to start.
            values[topic] = stored.compactMapValues { try? JSON(parsing: $0) }
        }
    }

    /// Takes in what another daemon has stored, and returns whether there was anything.
    @discardableResult
    package func catchUp(with news: StoreNews) -> Bool {
        for topic in Topic.allCases {
            for (name, note) in news.notes[topic.kind] ?? [:] {
                values[topic, default: [:]][name] = try? JSON(parsing: note)
            }
        }
        return Topic.allCases.contains { news.notes[$0.kind] != nil }
    }

    /// Forgets all but what `state` has.
    package func replace(with state: StoreNews) {
        values = [:]
        catchUp(with: state)
    }

    package subscript(topic: Topic, name: String) -> JSON? { values[topic]?[name] }

    /// Changes notes at once, and stores them together.
    ///
    /// - Parameters:
    ///   - needsFlush: Whether they must survive a power cut, and not only a kill.
    ///   - done: Called once they are stored.
    package func save(_ notes: [Change], needsFlush: Bool = false, done: (() -> Void)? = nil) {
        for note in notes { values[note.topic, default: [:]][note.name] = note.value }
        guard let commits else {
            done?()
            return
        }
        let writes = notes.map { Write.note($0.topic.kind, name: $0.name, value: $0.value?.bytes) }
        commits.submit(Commit(writes, needsFlush: needsFlush), done: done)
    }
}

extension Timestamp {
    /// In notes, a time is milliseconds since 1970.
    package init?(stored: JSON?) {
        guard let milliseconds = stored?.int else { return nil }
        self.init(milliseconds: Int64(milliseconds))
    }

    package var stored: JSON { JSON(milliseconds) }
}
