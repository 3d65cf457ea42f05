import Engine
import Platform
import Polling
import Store

/// Runs a command for each event, with no shell.
final class CommandSink: Destination {
    private static let maxRuns = 5
    /// Linux refuses to start a program with a much longer variable.
    private static let largestEventVariable = 64 << 10

    let type = "exec"
    let batchSize = 1

    private let command: [String]
    private let context: SinkContext

    init(command: [String], context: SinkContext) {
        self.command = command
        self.context = context
    }

    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)? {
        guard let event = events.first else { return nil }
        func fail(_ cause: String) {
            done(attempt < Self.maxRuns ? .failed(cause) : .rejected("\(cause), \(attempt) times"))
        }
        do {
            let child = try ChildProcess(
                command, environment: environment(for: event), inputLine: event.bytes, reactor: context.reactor)
            var isLate = false
            let timer = context.scheduler.schedule(at: context.scheduler.now + SinkContext.deliveryTimeout) {
                isLate = true
                child.kill()
            }
            child.onExit = { [name = command.first ?? ""] failure in
                timer.cancel()
                if let failure { fail("\(name) \(isLate ? "timed out" : failure)") } else { done(.taken) }
            }
            return Cancellation {
                timer.cancel()
                child.onExit = nil
                child.kill()
            }
        } catch {
            fail(error.description)
            return nil
        }
    }

    func close() {}

    private func environment(for event: Event) -> [String] {
        let whole =
            event.bytes.count <= Self.largestEventVariable
            ? ["POLLERD_EVENT=" + String(decoding: event.bytes, as: UTF8.self)] : []
        return whole + [
            "PATH=\(ProgramPath.folders)", "LANG=C.UTF-8", "POLLERD_SOCKET=\(context.socket)",
            "POLLERD_FEED=\(event.feed)",
            "POLLERD_TYPE=\(event.type.rawValue)", "POLLERD_EVENT_ID=\(event.id)", "POLLERD_TIME=\(event.time)",
            "POLLERD_SUMMARY=\(event.summary)",
        ]
    }
}
