import Config
import Display
import Documents

extension Command {
    static let check = Command(
        name: "check", summary: "Validate the config", options: [.config, .print],
        examples: ["--config pollerd.toml --print"]
    ) { invocation in
        let configuration = try Configuration.load(path: invocation.configPath, secrets: .warnIfUnreadable)
        configuration.warnings.forEach(Console.warn)
        if invocation.has(.print) {
            Console().print(text: configuration.effectiveText.trimmed)
            return
        }
        let extras = [(configuration.sinks.count, "sink"), (configuration.warnings.count, "warning")]
        let counts =
            [counted(configuration.feeds.count, "feed")] + extras.filter { $0.0 > 0 }.map { counted($0.0, $0.1) }
        Console().print([Line("\(invocation.configPath) is valid: \(counts.joined(separator: ", "))")])
    }
}

extension Option {
    fileprivate static let print = Option(name: "--print", help: "Show the effective config, with secrets masked")
}
