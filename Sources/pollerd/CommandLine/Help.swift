import Display

enum Help {
    static var overview: [Line] {
        let width = Command.all.map(\.name.count).max() ?? 0
        let groups = Command.groups.flatMap { title, commands in
            section(title, commands.map { ($0.name, $0.summary) }, nameWidth: width)
        }
        return [Line("Polls feeds, keeps their data and reports what really changed."), Line()]
            + [usage("COMMAND [OPTIONS]")] + groups
            + [Line(), Line("Start with `pollerd demo`. For one command, see `pollerd COMMAND --help`.")]
    }

    static func page(for command: Command) -> [Line] {
        let required = command.options.filter { $0.count == .required }.map(\.label)
        let synopsis = [command.synopsis] + required + (command.options.isEmpty ? [] : ["[OPTIONS]"])
        return [Line(command.summary + "."), Line(), usage(synopsis.joined(separator: " "))]
            + section("Arguments", command.operands.map { ($0.name, $0.help) })
            + section("Options", (command.options + Option.everywhere).map(row))
            + section("Examples", command.examples.map { ("pollerd \(command.name) \($0)", "") })
    }

    private static func usage(_ synopsis: String) -> Line {
        Line([Span("Usage:", .bold), Span(" pollerd \(synopsis)")])
    }

    private static func row(for option: Option) -> (name: String, text: String) {
        let choices = option.choices.isEmpty ? "" : ": " + option.choices.joined(separator: ", ")
        let repeats = option.count == .any ? " (may be repeated)" : ""
        return ((option.short.map { "\($0), " } ?? "    ") + option.label, option.help + choices + repeats)
    }

    private static func section(_ title: String, _ rows: [(name: String, text: String)], nameWidth: Int = 0) -> [Line] {
        guard let widest = rows.map(\.name.count).max() else { return [] }
        return [Line(), Line(title + ":", .bold)]
            + rows.map { name, text in
                let padding = text.isEmpty ? 0 : max(widest, nameWidth) - name.count + 2
                return Line([Span("  " + name), Span(spaces: padding), Span(text)])
            }
    }
}
