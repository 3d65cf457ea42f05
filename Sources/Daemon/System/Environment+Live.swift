import Engine
import Platform
import Polling
import Timekeeping

extension Environment {
    /// The real clocks and threads.
    static func live(on reactor: Reactor, isStoreRemote: Bool = false, report: @escaping (Severity, String) -> Void)
        -> Environment
    {
        // A read of a remote store spends its time waiting.
        let readers = isStoreRemote ? 4 : 1
        let workers = Workers(
            writing: ThreadWorker("store", reactor: reactor),
            quickComparing: ThreadWorker("compare-quick", reactor: reactor),
            comparing: ThreadWorker("compare", reactor: reactor),
            quickReading: ThreadWorker("read", threads: readers, reactor: reactor),
            slowReading: ThreadWorker("load", reactor: reactor),
            scanning: ThreadWorker("scan", threads: 2, reactor: reactor),
            history: ThreadWorker("history", threads: 2, reactor: reactor),
            fetching: ThreadWorker("fetch", threads: 4, reactor: reactor))
        return Environment(
            scheduler: EventLoop(reactor: reactor), workers: workers, wallClock: { .now },
            entropy: { .random(in: .min ... .max) }, report: report)
    }
}
