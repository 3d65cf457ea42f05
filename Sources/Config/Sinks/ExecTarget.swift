import Documents
import Platform

struct ExecTarget {
    var command: [String] = []
}

extension ExecTarget: SinkType {
    static let name = "exec"
    static let defaults = ExecTarget()
    static let keys = declare([
        Key(
            "command", \.command, .command, required: true,
            help: """
                The program and its arguments, as a list that no shell reads. It gets the event as JSON on standard \
                input. A bare name is looked up in `\(ProgramPath.folders)`, and `check` warns of a program that is \
                missing or not executable
                """)
    ])

    init?(_ target: SinkConfig.Target) {
        guard case .exec(let command) = target else { return nil }
        self.init(command: command)
    }

    var target: SinkConfig.Target { .exec(command: command) }
}

extension ValueType where Value == [String] {
    /// A program and its arguments.
    static var command: Self { Self(read: { $0.command() }, write: { words in .list(words.map { .text($0) }) }) }
}

extension Setting {
    fileprivate func command() -> [String]? {
        if value.kind == .string && value.text.trimmed.contains(" ") {
            return refused("no shell splits a command: write a list, such as [\"logger\", \"-t\", \"feeds\"]")
        }
        guard let first = items.first else { return refused("the list is empty: name a program") }
        let arguments = items.dropFirst().compactMap { $0.verbatim() }
        if arguments.contains(where: { $0.utf8.contains(0) }) { return refused("an argument cannot hold a NUL") }
        guard let name = first.line() else { return nil }
        // A bare name is looked up in PATH.
        let isPath = name.contains("/") || name.contains("\\")
        let program = isPath ? first.filePath() : name
        if let program { first.warnUnlessRunnable(program) }
        return program.map { [$0] + arguments }
    }

    /// Not a mistake, since the program may be installed later, or be hidden from the user who checks.
    private func warnUnlessRunnable(_ program: String) {
        guard let path = ProgramPath.find(program) else {
            let searched = program.contains("/") ? "" : " in \(ProgramPath.folders)"
            warn("cannot find \"\(program)\"\(searched)")
            return
        }
        if !ProgramPath.isExecutable(path) { warn("\"\(path)\" is not executable") }
    }
}
