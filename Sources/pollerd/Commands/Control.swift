import Client
import Display
import Documents

extension Command {
    static let refresh = feedCommand(
        .refresh, summary: "Poll a feed now, and wait for the result",
        description: """
            Polls a feed now, whatever its schedule, cache, back-off or pause, and waits for the result. It fails if \
            the poll does, or while a `Retry-After` or a spent budget forbids a request.
            """
    ) { feed in
        feed.headline ?? "refreshed"
    }

    static let pause = feedCommand(
        .pause, summary: "Stop polling a feed, across restarts too",
        description: "Stops polling a feed, across restarts too. Its data stays readable."
    ) { feed in
        "paused until `pollerd resume \(feed.feed)`"
    }

    static let resume = feedCommand(
        .resume, summary: "Poll a paused feed again",
        description: "Polls a paused feed again."
    ) { feed in
        "resumed; next poll \(feed.nextPollText(LocalTime()))"
    }

    static let reset = feedCommand(
        .reset, summary: "Erase a feed's data, history and baselines, but not its events",
        description: """
            Erases a feed's data, its whole history and its baselines, for good. Its past events stay. Its next poll \
            gives a new `initial` event.
            """
    ) { _ in
        "reset; its data and history are erased, and its next poll starts afresh"
    }

    static let reload = Command(
        name: "reload", summary: "Make the daemon read its config again",
        description: """
            Makes the daemon read its config again. If that has mistakes, they are printed, the old one stays in use, \
            and the exit status is 78.
            """, options: Option.client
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
        if invocation.has(.json) {
            Console().print(answer)
            return
        }
        for warning in answer["warnings"]?.elements ?? [] { Console.warn(warning.plainText) }
        let changes = ["added", "changed", "removed"].map { "\(answer[$0]?.int ?? 0) \($0)" }.joined(separator: ", ")
        Console().print([Line("reloaded \(counted(answer["feeds"]?.int ?? 0, "feed")): \(changes)")])
    }

    private static func feedCommand(
        _ action: DaemonClient.Action, summary: String, description: String,
        outcome: @escaping @Sendable (Snapshot) -> String
    ) -> Command {
        Command(
            name: action.rawValue, summary: summary, description: description, operands: [.feeds],
            options: Option.client
        ) { invocation in
            let client = invocation.client
            func perform(on name: String, takeJSON: (JSON) -> Void) throws {
                let feed = try client.perform(action, on: name)
                if invocation.has(.json) { takeJSON(feed.json) }
                if action == .refresh, let error = feed.error { throw Failure("\(feed.feed) failed: \(error)") }
                if !invocation.has(.json) { Console().print([Line("\(feed.feed): \(outcome(feed))")]) }
            }
            guard let glob = invocation.glob else {
                return try perform(on: invocation.operands[0]) { Console().print($0) }
            }
            var snapshots: [JSON] = []
            let failure = try invocation.forEachFeed(matching: glob) { name in
                try perform(on: name) { snapshots.append($0) }
            }
            if invocation.has(.json) { Console().print(JSON(object: ["feeds": JSON(array: snapshots)])) }
            if let failure { throw failure }
        }
    }
}
