import Display
import Documents
import Glibc
import Platform

/// Standard output and error. Nothing is buffered, so a reader has each line as soon as it is printed.
struct Console {
    let isTerminal = isatty(STDOUT_FILENO) == 1

    init() {
        signal(SIGPIPE, SIG_IGN)
    }

    /// The width to fit. Output that does not go to a terminal is never cut.
    var width: Int? {
        guard isTerminal else { return nil }
        var size = winsize()
        return ioctl(STDOUT_FILENO, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : 80
    }

    var usesColour: Bool { isTerminal && Self.allowsColour }

    func print(_ lines: [Line]) {
        if !lines.isEmpty { print(text: text(of: lines)) }
    }

    func print(_ json: JSON) {
        print(text: text(of: json))
    }

    /// For text that is known to hold no control characters from a feed.
    func print(text: String) {
        write(Array((text + "\n").utf8))
    }

    func text(of lines: [Line]) -> String {
        lines.map(usesColour ? \.coloured : \.text).joined(separator: "\n")
    }

    /// Indented on a terminal, and otherwise on one line.
    func text(of json: JSON) -> String { isTerminal ? json.pretty : json.description }

    func write(_ bytes: [UInt8]) {
        do {
            try File.write(bytes, to: STDOUT_FILENO)
        } catch {
            if error.code == EPIPE { exit(ExitStatus.done.rawValue) }
            Self.report(Failure("cannot write the output: \(error.cause)"))
            exit(ExitStatus.failed.rawValue)
        }
    }

    /// Lets `pollerd events -f | head -1` end with its reader, and not only at the next event.
    func exitWhenReaderLeaves() {
        startThread(named: "output") {
            var output = pollfd(fd: STDOUT_FILENO, events: 0, revents: 0)
            if (try? systemCall("cannot watch the output") { poll(&output, 1, -1) }) != nil {
                _exit(ExitStatus.done.rawValue)
            }
        }
    }

    static func note(_ message: String) {
        printError([Line("pollerd: \(message)")])
    }

    static func warn(_ message: String) {
        printError([Line([Span("warning: ", .caution), Span(message)])])
    }

    static func report(_ failure: Failure) {
        let message = Line([Span("pollerd: ", .bad), Span(failure.message)])
        printError(failure.mistakes.map { Line($0) } + [message] + (failure.advice.map { [Line($0)] } ?? []))
    }

    private static var allowsColour: Bool { environmentValue("NO_COLOR") == nil && environmentValue("TERM") != "dumb" }

    static func printError(_ lines: [Line]) {
        let usesColour = isatty(STDERR_FILENO) == 1 && allowsColour
        try? File.write(lines.flatMap { ((usesColour ? $0.coloured : $0.text) + "\n").utf8 }, to: STDERR_FILENO)
    }
}
