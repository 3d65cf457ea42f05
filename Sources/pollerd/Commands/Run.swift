import Config
import Daemon
import Demo
import Display
import Platform

extension Command {
    static let daemon = Command(
        name: "run", summary: "Run the daemon in the foreground",
        description: """
            Runs the daemon in the foreground. SIGHUP reloads the [config](config.md); SIGTERM and SIGINT stop it.
            """,
        options: [.config, .stateDir, .listen, .log],
        examples: ["--config pollerd.toml --log json"]
    ) { invocation in
        try Daemon.run(
            RunOptions(
                configPath: invocation.configPath, stateDir: invocation[.stateDir], socket: invocation[.listen],
                log: invocation[.log].flatMap(LogMode.init) ?? .auto))
    }

    static let demo = Command(
        name: "demo", summary: "Run the daemon on simulated feeds, with no network",
        description: """
            Runs the real daemon on simulated weather, rates and a chart, and prints commands to try beside it. It \
            needs no network, key or root. Its socket and state are in a scratch folder, which is removed when it \
            stops.
            """
    ) { _ in
        let simulation = try Simulation.start()
        defer { simulation.cleanUp() }
        Console().print(demoIntroduction(socket: simulation.socket))
        try Daemon.run(
            RunOptions(
                configPath: simulation.configPath, stateDir: simulation.stateDir, socket: simulation.socket, log: .text)
        )
    }
}

extension Invocation {
    var configPath: String { self[.config] ?? Configuration.defaultPath }
}

extension Option {
    fileprivate static let stateDir = Option(
        name: "--state-dir", value: "DIR", completion: .folder, help: "Where to keep the store")
    fileprivate static let listen = Option(
        name: "--socket", value: "PATH", completion: .file, help: "The socket to listen on")
    fileprivate static let log = Option(
        name: "--log", value: "MODE", choices: LogMode.allCases.map(\.rawValue), help: "Where events go",
        manual: """
            Where events go. The default, `auto`, is the journal under systemd, else text. With `text` and `json`, \
            events go to stdout one a line, and diagnostics to stderr
            """)
}

private func demoIntroduction(socket: String) -> [Line] {
    let program = shellWord(CommandLine.arguments.first ?? "pollerd")
    let suggestions = [
        "status", "get paris", "get top-songs --limit 5", "history paris temperature", "compare paris tokyo",
        "convert 20 EUR USD", "events --long -n 3", "top",
    ]
    let commands = ["export POLLERD_SOCKET=\(shellWord(socket))"] + suggestions.map { "\(program) \($0)" }
    let site = Line([
        Span("Or run "), Span("\(program) web", .accent), Span(" there, and open "),
        Span("http://127.0.0.1:9773/", .accent),
    ])
    let ending = [Line(), site, Line(), Line("Changes follow. Stop with Ctrl-C."), Line()]
    return [
        Line("This is the real daemon on simulated data: the weather, rates and chart are made up.", .bold),
        Line("Try these in another terminal:"), Line(),
    ] + commands.map { Line("  " + $0, .accent) } + ending
}

private func shellWord(_ text: String) -> String {
    if text.allSatisfy({ $0.isLetter || $0.isNumber || "/._-".contains($0) }) { return text }
    return text.quotedForShell
}
