import Timekeeping

/// The writing connection of one term as the active daemon, for one thread at a time.
///
/// It never connects again. When a connection is lost, a commit may have succeeded with its answer still to come, so
/// the only safe course is a new term, which reads the state afresh.
final class PostgresWriter {
    private(set) var bytes: Int?
    private let connection: PostgresConnection
    private let epoch: Int64
    private var span = EventSpan.empty
    private var pruner: PostgresPruner?

    init(connection: PostgresConnection, epoch: Int64) {
        self.connection = connection
        self.epoch = epoch
    }

    func write(_ commits: [Commit], within limits: StoreLimits, at now: Timestamp) throws(StoreError) -> Receipt {
        let events = try transaction { store throws(StoreError) in
            for write in commits.flatMap(\.writes) { try store.perform(write, within: limits) }
            var events: [Event] = []
            for new in commits.flatMap(\.events) {
                let event = store.add(new)
                if event.isLarge { try store.settle() } else { events.append(event) }
            }
            return events
        }
        if pruner?.limits != limits { pruner = PostgresPruner(limits: limits) }
        var isPruning = false
        var warnings: [String] = []
        do throws(StoreError) {
            isPruning = try pruneOneStep(at: now, warnings: &warnings)
        } catch {
            // The commits are stored, which the caller must hear first. Another write then meets the same end.
            isPruning = error.kind == .deposed
            if !isPruning { warnings.append("cannot prune the store: \(error)") }
        }
        return Receipt(events: events, span: span, bytesOnDisk: bytes ?? 0, isPruning: isPruning, warnings: warnings)
    }

    /// Ends the lease now, and wakes the standbys.
    func handOver() throws(StoreError) {
        connection.queue("UPDATE lease SET until = clock_timestamp(), token = NULL WHERE epoch = $1", .integer(epoch))
        connection.queue(
            "UPDATE pollerd SET bytes = coalesce($2, bytes) WHERE epoch = $1", .integer(epoch),
            .integer(bytes.map { Int64($0) }))
        connection.queue("NOTIFY pollerd")
        try connection.exchange()
    }

    /// Returns false if there was nothing to do. A step that fails leaves no trace, and so is taken again.
    private func pruneOneStep(at now: Timestamp, warnings: inout [String]) throws(StoreError) -> Bool {
        guard let step = pruner?.nextStep(at: now, bytes: bytes ?? 0), var advanced = pruner else { return false }
        let warning = try transaction { store throws(StoreError) in
            let warning = try advanced.perform(step, in: store, at: now)
            try store.settle()
            return warning
        }
        pruner = advanced
        if let warning { warnings.append(warning) }
        return true
    }

    private func transaction<Output>(_ body: (PostgresTransaction) throws(StoreError) -> Output) throws(StoreError)
        -> Output
    {
        do throws(StoreError) {
            let store = try PostgresTransaction(on: connection, epoch: epoch, knownBytes: bytes)
            let output = try body(store)
            try store.commit()
            span = store.span
            bytes = store.bytes
            return output
        } catch {
            // Any other failure is one that the server has told of, so nothing was written.
            if connection.isBroken { throw StoreError(error.description, kind: .deposed) }
            connection.rollBack()
            throw error
        }
    }
}
