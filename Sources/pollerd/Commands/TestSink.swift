import Client
import Display
import Documents

extension Command {
    static let testSink = Command(
        name: "test", summary: "Send a sink one message now, and show the answer",
        description: """
            Has the daemon send one message to a [sink](sinks.md) now, whatever its timetable, and shows the \
            receiver's answer. The message is about the latest event that the sink wants, or else a sample. A sink with \
            a `digest` gets that, as it would be now. The sink's place in the events does not move. It fails if the \
            message is not taken.
            """,
        operands: [Operand(name: "SINK", help: "A sink's name")],
        options: [.event, .dryRun] + Option.client, examples: ["phone", "mail --event 812 --dry-run"]
    ) { invocation in
        let sink = invocation.operands[0]
        let trial = try invocation.client.test(
            sink: sink, eventID: invocation.count(.event), isDryRun: invocation.has(.dryRun))
        let console = Console()
        let subject = describeSubject(of: trial)
        let answer = trial["answer"]?.string ?? ""
        if invocation.has(.json) { console.print(trial) }
        if trial["wanted"]?.bool == false { Console.warn("the filters of \(sink) would leave \(subject) out") }
        if trial["taken"]?.bool == false { throw Failure("\(sink) did not take \(subject): \(answer)") }
        if invocation.has(.json) { return }
        guard invocation.has(.dryRun) else { return console.print([Line("\(sink) took \(subject): \(answer)")]) }
        Console.note("\(sink) would get \(subject) like this")
        let lines = (trial["message"]?.string ?? "").split(separator: "\n", omittingEmptySubsequences: false)
        console.print(lines.map { Line(String($0)) })
    }

    private static func describeSubject(of trial: JSON) -> String {
        if let id = trial["event_id"]?.int { return "event \(id)" }
        return trial["subject"]?.string == "digest" ? "its digest" : "a sample"
    }
}

extension Option {
    fileprivate static let event = Option(name: "--event", value: "ID", help: "Send this past event")
    fileprivate static let dryRun = Option(
        name: "--dry-run", help: "Show the message instead of sending it",
        manual: "Show the message instead of sending it, with secrets masked")
}
