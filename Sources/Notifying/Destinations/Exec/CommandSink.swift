import Engine
import Platform
import Polling

/// Runs a command for each letter, with no shell.
final class CommandSink: Outlet {
    private static let maxRuns = 5
    /// Linux refuses to start a program with a much longer variable.
    private static let largestEventVariable = 64 << 10

    let type = "exec"

    private let command: [String]
    /// Whether the sink has templates, whose results the command then gets too.
    private let isWorded: Bool
    private let context: SinkContext

    init(command: [String], isWorded: Bool, context: SinkContext) {
        self.command = command
        self.isWorded = isWorded
        self.context = context
    }

    func send(_ letter: Letter, attempt: Int, done: @escaping (Answer) -> Void) -> (any Cancellable)? {
        func fail(_ cause: String) {
            done(Answer(delivery: attempt < Self.maxRuns ? .failed(cause) : .rejected("\(cause), \(attempt) times")))
        }
        do {
            let child = try ChildProcess(
                command, environment: environment(for: letter), inputLine: letter.json, reactor: context.reactor)
            var isLate = false
            let timer = context.scheduler.schedule(at: context.scheduler.now + SinkContext.deliveryTimeout) {
                isLate = true
                child.kill()
            }
            child.onExit = { [name = command.first ?? ""] failure in
                timer.cancel()
                if let failure { return fail("\(name) \(isLate ? "timed out" : failure)") }
                done(Answer(delivery: .taken) { "\(name) exited with status 0" })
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

    func preview(of letter: Letter) -> String {
        let lines = [command.joined(separator: " ")] + variables(about: letter)
        return lines.joined(separator: "\n") + "\n\n" + String(decoding: letter.json, as: UTF8.self)
    }

    private func environment(for letter: Letter) -> [String] {
        let whole =
            letter.json.count <= Self.largestEventVariable
            ? ["POLLERD_EVENT=" + String(decoding: letter.json, as: UTF8.self)] : []
        let fixed = ["PATH=\(ProgramPath.folders)", "LANG=C.UTF-8", "POLLERD_SOCKET=\(context.socket)"]
        return whole + fixed + variables(about: letter)
    }

    private func variables(about letter: Letter) -> [String] {
        var variables = [
            "POLLERD_FEED=\(letter.feed)", "POLLERD_TYPE=\(letter.type)", "POLLERD_EVENT_ID=\(letter.eventID)",
            "POLLERD_TIME=\(letter.time)", "POLLERD_SUMMARY=\(letter.summary)",
        ]
        if let id = letter.distinctID { variables.append("POLLERD_MESSAGE_ID=\(id)") }
        guard isWorded else { return variables }
        let message = letter.message
        let text = Layout(limit: Self.largestEventVariable, render: \.plainText).text(of: message)
        return variables + [
            "POLLERD_TITLE=\(message.title)", "POLLERD_MESSAGE=\(text)", "POLLERD_LINK=\(message.link?.text ?? "")",
        ]
    }
}
