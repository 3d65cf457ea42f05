import Platform
import Store

/// The store as the event loop uses it: each read and write runs on another thread, and answers on the loop.
package final class AsyncStore {
    package typealias Query<Output> = @Sendable (any StoreReader) throws(StoreError) -> Output

    /// Empty on a standby that has yet to reach the store.
    package private(set) var id: String
    /// Whether other daemons may use it too.
    package let isShared: Bool
    package let events: EventLog
    let commits: CommitQueue
    private let reads: Reads

    /// Blocks while it reads, so call it before the loop runs.
    package convenience init(_ store: any Store, limits: StoreLimits, environment: Environment) throws(StoreError) {
        let span = try store.read { reader throws(StoreError) in try reader.eventSpan() }
        self.init(store, span: span, isShared: false, limits: limits, environment: environment)
    }

    /// For a store that daemons share. It knows nothing until `catchUp`, and writes nothing until `takeOver`.
    package convenience init(standingByOn store: any Store, limits: StoreLimits, environment: Environment) {
        self.init(store, span: .empty, isShared: true, limits: limits, environment: environment)
        commits.standBy()
    }

    private init(_ store: any Store, span: EventSpan, isShared: Bool, limits: StoreLimits, environment: Environment) {
        id = store.id
        self.isShared = isShared
        reads = Reads(store: store, workers: environment.workers)
        commits = CommitQueue(store: store, limits: limits, environment: environment)
        events = EventLog(span: span, reads: reads, scheduler: environment.scheduler)
        commits.onWrite = events.append
    }

    /// Why writing fails, while it does.
    package var failure: StoreError? { commits.failure }

    /// As of the last write.
    package var bytesOnDisk: Int { commits.bytesOnDisk }

    /// The one read that blocks. It is for the start, when there is no loop yet to hold up.
    package func readAtStart<Output>(_ query: Query<Output>) throws(StoreError) -> Output {
        try reads.store.read(query)
    }

    /// `bytes` is about how much the query goes through, or nil if that has no known bound.
    func read<Output: Sendable>(
        bytes: Int?, _ query: @escaping Query<Output>, then deliver: @escaping (Result<Output, StoreError>) -> Void
    ) {
        reads.run(bytes: bytes, query, then: deliver)
    }

    /// Reads once the write under way, if any, has ended.
    func readAfterWrite<Output: Sendable>(
        _ query: @escaping Query<Output>, then deliver: @escaping (Result<Output, StoreError>) -> Void
    ) {
        reads.run(on: reads.workers.writing, query, then: deliver)
    }

    /// Runs a long query on threads that no other read needs.
    ///
    /// After a cancellation nothing is delivered, and the query's `isAbandoned` says that it may stop.
    func readHistory<Output: Sendable>(
        _ query: @escaping @Sendable (any StoreReader, _ isAbandoned: () -> Bool) throws(StoreError) -> Output,
        then deliver: @escaping (Result<Output, StoreError>) -> Void
    ) -> Cancellation {
        let isAbandoned = Monitor(false)
        reads.run(on: reads.workers.history) { reader throws(StoreError) in
            try query(reader) { isAbandoned.withLock { $0 } }
        } then: { result in
            if !isAbandoned.withLock({ $0 }) { deliver(result) }
        }
        return Cancellation { isAbandoned.withLock { $0 = true } }
    }

    /// Looks in the size-capped cache of translations and covers. What cannot be read counts as absent.
    package func cached(_ key: String, then deliver: @escaping ([UInt8]?) -> Void) {
        read(bytes: 0) { reader throws(StoreError) in
            try reader.cached(key)
        } then: { result in
            deliver(try? result.get())
        }
    }

    /// Adds to the cache. While the store cannot be written, this gives up at once.
    package func cache(_ value: [UInt8], as key: String, done: @escaping () -> Void) {
        guard failure == nil else { return done() }
        commits.submit(Commit([.cache(key: key, value: value)]), done: done)
    }

    /// Writes what is left. Nothing may be written afterwards.
    package func close(done: @escaping () -> Void) { commits.close(done: done) }

    // MARK: A shared store

    package var isStandingBy: Bool { commits.isStandingBy }

    /// Called when a write shows that this daemon must stand by.
    package var onDeposed: (StoreError) -> Void {
        get { commits.onDeposed }
        set { commits.onDeposed = newValue }
    }

    /// A standby makes no write that could tell it how the store is.
    package func noteWhileStandingBy(failure: StoreError?) { commits.failure = failure }

    func catchUp(with news: StoreNews) {
        id = news.storeID
        if let bytes = news.bytes { commits.bytesOnDisk = bytes }
        events.append(news.events, span: news.span)
    }

    /// Sends each read to the threads for its size, so that a small one never waits for a large one.
    struct Reads {
        let store: any Store
        let workers: Environment.Workers

        func run<Output: Sendable>(
            bytes: Int?, _ query: @escaping Query<Output>, then deliver: @escaping (Result<Output, StoreError>) -> Void
        ) {
            run(on: worker(forBytes: bytes), query, then: deliver)
        }

        func run<Output: Sendable>(
            on worker: any Worker, _ query: @escaping Query<Output>,
            then deliver: @escaping (Result<Output, StoreError>) -> Void
        ) {
            worker.run({ [store] in Result { () throws(StoreError) in try store.read(query) } }, then: deliver)
        }

        private func worker(forBytes bytes: Int?) -> any Worker {
            guard let bytes else { return workers.scanning }
            return bytes <= Environment.smallDocument ? workers.quickReading : workers.slowReading
        }
    }
}
