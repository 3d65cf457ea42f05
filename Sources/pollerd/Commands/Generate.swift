import Platform

extension Command {
    /// For `make install` and `make docs`.
    static let generate = Command(
        name: "generate", summary: "Print a man page or a completion script, or a page of docs/ brought up to date",
        description: "",
        operands: [
            Operand(
                name: "FILE",
                help: "pollerd.1, pollerd.toml.5, pollerd.bash, pollerd.zsh, pollerd.fish, or the page's path")
        ],
        examples: ["pollerd.1", "docs/config.md"]
    ) { invocation in
        let path = invocation.operands[0]
        let text =
            switch path.split(separator: "/").last {
            case "pollerd.1": CommandManual.manPage
            case "pollerd.toml.5": ConfigManual.manPage
            case "pollerd.bash": BashCompletion.script
            case "pollerd.zsh": ZshCompletion.script
            case "pollerd.fish": FishCompletion.script
            case "commands.md": try Markdown.page(readPage(path), filledWith: CommandManual.parts)
            case "config.md": try Markdown.page(readPage(path), filledWith: ConfigManual.parts)
            default: throw invocation.command.usageFailure("\"\(path)\" is not generated")
            }
        Console().write(Array(text.utf8))
    }
}

private func readPage(_ path: String) throws -> String {
    String(decoding: try File.read(path, limit: 1 << 20), as: UTF8.self)
}
