import Client
import Documents
import FoundationEssentials

extension Command {
    static let artwork = Command(
        name: "artwork", summary: "Write a music item's cover to standard output",
        description: """
            Writes a music item's cover to stdout, which may not be a terminal. The daemon fetches it on the first \
            request. `--json` gives `{type, base64}`.
            """,
        operands: [.feed, Operand(name: "ID", help: "The item's id, as `get` shows it")],
        options: Option.client, examples: ["top-songs 1440857781 > cover.jpg"]
    ) { invocation in
        let console = Console()
        guard invocation.has(.json) || !console.isTerminal else {
            throw invocation.command.usageFailure("an image would garble the terminal; add `> cover.jpg`")
        }
        let (type, image) = try invocation.client.artwork(of: invocation.operands[0], id: invocation.operands[1])
        guard invocation.has(.json) else {
            console.write(image)
            return
        }
        console.print(JSON(object: ["type": type.map { JSON($0) }, "base64": JSON(Data(image).base64EncodedString())]))
    }
}
