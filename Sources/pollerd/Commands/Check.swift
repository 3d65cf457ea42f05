import Config
import Display
import Documents

extension Command {
    static let check = Command(
        name: "check", summary: "Validate the config",
        description: """
            Validates the config, and prints every mistake as `FILE:LINE:COLUMN: cause`. A secret that it cannot read, \
            or a sink's program that it cannot find, is a warning.
            """, options: [.config, .print],
        examples: ["--config pollerd.toml --print"]
    ) { invocation in
        let configuration = try Configuration.load(path: invocation.configPath, secrets: .warnIfUnreadable)
        configuration.warnings.forEach(Console.warn)
        if invocation.has(.print) {
            Console().print(text: configuration.effectiveText.trimmed)
            return
        }
        var counts = [counted(configuration.feeds.count, "feed")]
        if !configuration.sinks.isEmpty { counts.append(counted(configuration.sinks.count, "sink")) }
        if !configuration.warnings.isEmpty { counts.append(counted(configuration.warnings.count, "warning")) }
        Console().print([Line("\(invocation.configPath) is valid: \(counts.joined(separator: ", "))")])
    }
}

extension Option {
    fileprivate static let print = Option(name: "--print", help: "Show the effective config, with secrets masked")
}
