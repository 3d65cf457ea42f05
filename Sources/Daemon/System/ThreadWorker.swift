import Engine
import Platform

/// Runs jobs on threads of its own, started when first needed, and delivers their results on a reactor.
final class ThreadWorker: Worker {
    private struct Queue {
        var jobs: [() -> Void] = []
        var idleThreads = 0
        var isClosed = false
    }

    private let name: String
    private let reactor: Reactor
    private let queue = Monitor(Queue())
    private var spareThreads: Int

    /// With one thread, jobs run in order.
    init(_ name: String, threads: Int = 1, reactor: Reactor) {
        self.name = name
        self.reactor = reactor
        spareThreads = threads
    }

    deinit { queue.update { $0.isClosed = true } }

    func run<Output>(_ work: @escaping () -> Output, then deliver: @escaping (Output) -> Void) {
        // The loop's objects must be released on the loop too, so the worker's thread only borrows them.
        let job = Unmanaged.passRetained(Job(work: work, deliver: deliver))
        var needsThread = false
        queue.update { [reactor] queue in
            queue.jobs.append {
                job.takeUnretainedValue().perform()
                reactor.post { job.takeRetainedValue().finish() }
            }
            needsThread = queue.jobs.count > queue.idleThreads
        }
        guard needsThread, spareThreads > 0 else { return }
        spareThreads -= 1
        startThread(named: name) { [queue] in
            while let job = Self.nextJob(in: queue) { job() }
        }
    }

    private static func nextJob(in queue: Monitor<Queue>) -> (() -> Void)? {
        queue.withLock { $0.idleThreads += 1 }
        return queue.wait { queue -> (() -> Void)?? in
            guard queue.isClosed || !queue.jobs.isEmpty else { return .none }
            queue.idleThreads -= 1
            return .some(queue.jobs.isEmpty ? nil : queue.jobs.removeFirst())
        }
    }

    private final class Job<Output> {
        let work: () -> Output
        let deliver: (Output) -> Void
        var output: Output?

        init(work: @escaping () -> Output, deliver: @escaping (Output) -> Void) {
            self.work = work
            self.deliver = deliver
        }

        func perform() { output = work() }

        func finish() { output.map(deliver) }
    }
}
