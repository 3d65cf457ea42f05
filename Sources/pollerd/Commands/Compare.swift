import Client
import Display

extension Command {
    static let compare = Command(
        name: "compare", summary: "Show two feeds side by side",
        operands: [
            Operand(name: "FEED", help: "The feed to compare against"),
            Operand(name: "FEED", help: "The feed whose difference from the first is shown"),
        ],
        options: Option.client, examples: ["paris tokyo"]
    ) { invocation in
        let (client, console) = (invocation.client, Console())
        let feeds = try invocation.operands.map { (name: $0, data: try client.snapshot(of: $0).usableData()) }
        let comparison = SideBySide(feeds[0], feeds[1])
        if invocation.has(.json) { return console.print(comparison.json) }
        console.print(comparison.table.lines(width: console.width))
    }
}
