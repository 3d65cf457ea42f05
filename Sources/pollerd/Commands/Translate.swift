import Client
import Display
import Documents

extension Command {
    static let translate = Command(
        name: "translate", summary: "Translate a text through the daemon's translator",
        description: """
            Translates through the daemon's [translator](config.md#translator). The daemon holds the key and caches \
            the answers.
            """,
        operands: [Operand(name: "TEXT", help: "The text, in quotes")],
        options: [.to, .from] + Option.client, examples: ["'Where is the station?' --to ja"]
    ) { invocation in
        let answer = try invocation.client.translate(
            invocation.operands[0], to: invocation[.to] ?? "", from: invocation[.from])
        if invocation.has(.json) {
            Console().print(answer)
            return
        }
        let lines = (answer["text"]?.string ?? "").split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        Console().print(lines.map { Line(String($0)) })
    }
}

extension Option {
    fileprivate static let to = Option(
        name: "--to", value: "LANG", count: .required, help: "The language wanted",
        manual: "The language wanted, such as `ja`")
    fileprivate static let from = Option(
        name: "--from", value: "LANG", help: "The text's language (default: detected)",
        manual: "The text's language, which is otherwise detected")
}
