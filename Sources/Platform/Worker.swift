/// Does slow work off an event loop, and hands the result back on it. Use it from that loop's thread.
package protocol Worker: AnyObject {
    func run<Output: Sendable>(_ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void)
}

/// A worker with threads of its own, each started when it is first needed.
package final class ThreadWorker: Worker {
    private typealias Job = @Sendable () -> Void

    private struct Queue: Sendable {
        var jobs: [Job] = []
        var idleThreads = 0
        var isClosed = false
    }

    private let name: String
    private let reactor: Reactor
    private let queue = Monitor(Queue())
    private var unstartedThreads: Int
    /// The jobs of this turn of the loop. They are handed over together, since waking a thread is dear.
    private var batch: [Job] = []

    /// With one thread, jobs run in order.
    package init(_ name: String, threads: Int = 1, reactor: Reactor) {
        self.name = name
        self.reactor = reactor
        unstartedThreads = threads
    }

    deinit { queue.update { $0.isClosed = true } }

    package func run<Output: Sendable>(
        _ work: @escaping @Sendable () -> Output, then deliver: @escaping (Output) -> Void
    ) {
        let deliverOnLoop = reactor.callback(deliver)
        batch.append { deliverOnLoop(work()) }
        if batch.count == 1 { reactor.runSoon(handOver) }
    }

    private func handOver() {
        var missingThreads = 0
        queue.update { queue in
            queue.jobs += batch
            missingThreads = queue.jobs.count - queue.idleThreads
        }
        batch.removeAll()
        while missingThreads > 0, unstartedThreads > 0 {
            missingThreads -= 1
            unstartedThreads -= 1
            startThread(named: name) { [queue] in
                while let job = Self.nextJob(in: queue) { job() }
            }
        }
    }

    /// Blocks until there is a job. Nil once the worker has gone and no job is left.
    private static func nextJob(in queue: Monitor<Queue>) -> Job? {
        queue.withLock { $0.idleThreads += 1 }
        return queue.wait(until: { $0.isClosed || !$0.jobs.isEmpty }) { queue in
            queue.idleThreads -= 1
            return queue.jobs.isEmpty ? nil : queue.jobs.removeFirst()
        }
    }
}
