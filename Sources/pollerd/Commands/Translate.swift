import Client
import Display
import Documents

extension Command {
    static let translate = Command(
        name: "translate", summary: "Translate a text through the daemon's translator",
        operands: [Operand(name: "TEXT", help: "The text, in quotes")],
        options: [.to, .from] + Option.client, examples: ["'Where is the station?' --to ja"]
    ) { invocation in
        let answer = try invocation.client.translate(
            invocation.operands[0], to: invocation[.to] ?? "", from: invocation[.from])
        if invocation.has(.json) { return Console().print(answer) }
        let lines = (answer["text"]?.string ?? "").split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        Console().print(lines.map { Line(String($0)) })
    }
}

extension Option {
    fileprivate static let to = Option(name: "--to", value: "LANG", count: .required, help: "The language wanted")
    fileprivate static let from = Option(name: "--from", value: "LANG", help: "The text's language (default: detected)")
}
