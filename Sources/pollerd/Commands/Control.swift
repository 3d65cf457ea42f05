import Client
import Display
import Documents

extension Command {
    static let refresh = control(.refresh, summary: "Poll a feed now, and wait for the result") { feed in
        feed.headline ?? "refreshed"
    }

    static let pause = control(.pause, summary: "Stop polling a feed, across restarts too") { feed in
        "paused until `pollerd resume \(feed.feed)`"
    }

    static let resume = control(.resume, summary: "Poll a paused feed again") { feed in
        "resumed; next poll \(feed.nextPollText(LocalTime()))"
    }

    static let reset = control(.reset, summary: "Forget a feed's data and baselines, but not its events") { _ in
        "reset; its next poll starts afresh"
    }

    static let reload = Command(
        name: "reload", summary: "Make the daemon read its config again", options: Option.client
    ) { invocation in
        let answer: JSON
        do {
            answer = try invocation.client.reload()
        } catch ClientError.refused(let problem) where problem.status == 422 {
            if invocation.has(.json) { Console().print(problem.json) }
            throw Failure(
                message: "the config is not valid, so the old one stays in use", status: .badConfig,
                mistakes: problem.json["mistakes"]?.elements?.map(\.plainText) ?? [problem.detail])
        }
        if invocation.has(.json) { return Console().print(answer) }
        for warning in answer["warnings"]?.elements ?? [] { Console.warn(warning.plainText) }
        let changes = ["added", "changed", "removed"].map { "\(answer[$0]?.int ?? 0) \($0)" }.joined(separator: ", ")
        Console().print([Line("reloaded \(counted(answer["feeds"]?.int ?? 0, "feed")): \(changes)")])
    }

    private static func control(
        _ action: DaemonClient.Action, summary: String, outcome: @escaping @Sendable (Snapshot) -> String
    ) -> Command {
        Command(name: action.rawValue, summary: summary, operands: [.feed], options: Option.client) { invocation in
            let feed = try invocation.client.perform(action, on: invocation.operands[0])
            if invocation.has(.json) { Console().print(feed.json) }
            if action == .refresh, let error = feed.error { throw Failure("\(feed.feed) failed: \(error)") }
            if !invocation.has(.json) { Console().print([Line("\(feed.feed): \(outcome(feed))")]) }
        }
    }
}
