import Engine
import HTTP
import Platform
import Polling
import Timekeeping

extension Surroundings {
    /// The real clock, network and threads.
    static func live(on reactor: Reactor, report: @escaping (Severity, String) -> Void) -> Surroundings {
        Surroundings(
            scheduler: EventLoop(reactor: reactor), transport: HTTPClient(reactor: reactor),
            writing: ThreadWorker("store", reactor: reactor), comparing: ThreadWorker("compare", reactor: reactor),
            reading: ThreadWorker("read", threads: 3, reactor: reactor), wallClock: { .now },
            entropy: { .random(in: .min ... .max) }, report: report)
    }
}
