import Config
import Platform
import Polling

/// A broker as the event loop uses it: the connection works on a thread of its own, and answers on the loop.
///
/// Between messages the loop watches the socket, so that a broker's restart is noticed with no polling.
final class MQTTClient {
    /// Called when a connection has ended, after which the broker may have forgotten what it retained.
    var onConnectionLost: (() -> Void)?

    private let context: SinkContext
    /// It blocks, so only `worker` uses it.
    private let connection: Monitor<MQTTConnection>
    private let worker: ThreadWorker
    private var unfinishedJobs = 0
    private var knownLosses = 0
    private var isClosed = false
    /// The watch on the socket and the timer for the next ping. They are set only while `worker` has no job.
    private var idleWatch: Cancellation?

    init(target: MQTTTarget, context: SinkContext) {
        self.context = context
        connection = Monitor(MQTTConnection(target: target))
        worker = ThreadWorker("mqtt", reactor: context.reactor)
    }

    /// `done` is given nil once the broker has the message. After `close()`, it is not called.
    func publish(_ payload: [UInt8], to topic: String, retained: Bool, done: @escaping (MQTTFailure?) -> Void) {
        run(
            { connection in
                do throws(MQTTFailure) {
                    try connection.publish(payload, to: topic, retained: retained)
                    return nil
                } catch {
                    return error
                }
            }, then: done)
    }

    func close() {
        run({ $0.disconnect() }, then: {})
        isClosed = true
        onConnectionLost = nil
    }

    private func run<Output: Sendable>(
        _ job: @escaping @Sendable (MQTTConnection) -> Output, then deliver: @escaping (Output) -> Void
    ) {
        guard !isClosed else { return }
        idleWatch.take()?.cancel()
        unfinishedJobs += 1
        worker.run { [connection] in
            connection.withLock { connection in
                let output = job(connection)
                return (output, connection.state)
            }
        } then: { [self] (output: Output, state: MQTTConnection.State) in
            unfinishedJobs -= 1
            guard !isClosed else { return }
            if unfinishedJobs == 0 { watchWhileIdle(state) }
            if state.losses > knownLosses {
                knownLosses = state.losses
                onConnectionLost?()
            }
            deliver(output)
        }
    }

    private func watchWhileIdle(_ state: MQTTConnection.State) {
        guard let socket = state.socket else { return }
        context.reactor.watch(socket, for: .readable) { [self] _ in maintain() }
        // libmosquitto pings only once the keep-alive has passed, and a broker allows half as long again.
        let pingTime = context.scheduler.now + state.keepAlive * 1.1
        let timer = context.scheduler.schedule(at: pingTime) { [self] in maintain() }
        idleWatch = Cancellation { [reactor = context.reactor] in
            reactor.unwatch(socket)
            timer.cancel()
        }
    }

    private func maintain() { run({ $0.maintain() }, then: {}) }
}
