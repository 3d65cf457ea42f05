import Client
import Display

extension Command {
    static let compare = Command(
        name: "compare", summary: "Show two feeds side by side",
        description: """
            Shows two feeds side by side, and for each number the second less the first. Units are not converted.
            """,
        operands: [
            Operand(name: "FEED", help: "The feed to compare against", completion: .feed),
            Operand(name: "FEED", help: "The feed whose difference from the first is shown", completion: .feed),
        ],
        options: Option.client, examples: ["paris tokyo"]
    ) { invocation in
        let client = invocation.client
        let console = Console()
        let feeds = try invocation.operands.map { (name: $0, data: try client.snapshot(of: $0).usableData()) }
        let comparison = SideBySide(feeds[0], feeds[1])
        if invocation.has(.json) {
            console.print(comparison.json)
            return
        }
        console.print(comparison.table.lines(width: console.width))
    }
}
