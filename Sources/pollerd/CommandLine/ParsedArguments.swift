import Display
import Documents

/// What the command line asks for.
enum ParsedArguments {
    case help(Command?)
    case version
    case run(Invocation)

    init(parsing arguments: [String]) throws(Failure) {
        var arguments = arguments
        guard let position = Self.positionOfCommand(in: arguments) else {
            self = try Self.withoutCommand(arguments)
            return
        }
        let name = arguments.remove(at: position)
        switch name {
        case "help":
            guard let topic = arguments.first(where: { !$0.hasPrefix("-") }) else {
                self = .help(nil)
                return
            }
            self = try .help(Self.command(named: topic))
        case "version": self = .version
        default: self = try Self.parse(arguments[...], for: Self.command(named: name))
        }
    }

    /// Options may come before the command, as in `pollerd --socket PATH status`.
    private static func positionOfCommand(in arguments: [String]) -> Int? {
        var position = 0
        while position < arguments.count {
            let argument = arguments[position]
            guard argument.hasPrefix("-") else { return position }
            let takesValue = Command.all.contains { $0.options.contains { $0.name == argument && $0.value != nil } }
            position += takesValue ? 2 : 1
        }
        return nil
    }

    private static func withoutCommand(_ arguments: [String]) throws(Failure) -> ParsedArguments {
        if arguments.contains(Option.version.name) { return .version }
        if arguments.isEmpty || arguments.contains(where: Option.help.isNamed) { return .help(nil) }
        throw Failure(message: "a command is missing", advice: "See `pollerd --help`.", status: .badUsage)
    }

    private static func command(named name: String) throws(Failure) -> Command {
        if let command = (Command.all + Command.hidden).first(where: { $0.name == name }) { return command }
        let guess = name.nearest(in: Command.all.map(\.name)).map { "; did you mean \"\($0)\"?" } ?? ""
        throw Failure(
            message: "unknown command \"\(name)\"\(guess)", advice: "See `pollerd --help`.", status: .badUsage)
    }

    private static func parse(_ arguments: ArraySlice<String>, for command: Command) throws(Failure) -> ParsedArguments
    {
        var rest = arguments
        var invocation = Invocation(command: command)
        let known = command.options + Option.everywhere
        while let argument = rest.popFirst() {
            if argument == "--" {
                invocation.operands += rest
                break
            }
            guard looksLikeOption(argument) else {
                invocation.operands.append(argument)
                continue
            }
            let (name, attached) = split(argument)
            guard let option = known.first(where: { $0.isNamed(name) }) else {
                let guess = name.nearest(in: known.map(\.name)).map { "; did you mean \($0)?" } ?? ""
                throw command.usageFailure("\(command.name) has no option \(name)\(guess)")
            }
            if option == .help { return .help(command) }
            if option == .version { return .version }
            if option.value == nil {
                guard attached == nil else { throw command.usageFailure("\(name) takes no value") }
                invocation.options[option] = [""]
                continue
            }
            // A value may start with a dash, as in `--sort -rank`, but another option is a value forgotten.
            let isForgotten = rest.first.map { next in known.contains { $0.name == next } } ?? true
            var value = attached
            if value == nil && !isForgotten { value = rest.popFirst() }
            guard let value else {
                throw command.usageFailure("\(name) needs a value: \(option.label)")
            }
            invocation.options[option, default: []].append(value)
        }
        try invocation.validate()
        return .run(invocation)
    }

    /// A negative amount does not.
    private static func looksLikeOption(_ argument: String) -> Bool {
        guard argument.hasPrefix("-"), let second = argument.dropFirst().first else { return false }
        return second == "-" || second.isLetter
    }

    /// Splits `--limit=5` and `-n5`.
    private static func split(_ argument: String) -> (name: String, value: String?) {
        if let equals = argument.unicodeScalars.firstIndex(of: "=") {
            return (String(argument[..<equals]), String(argument.unicodeScalars[equals...].dropFirst()))
        }
        let tail = String(argument.dropFirst(2))
        guard !argument.hasPrefix("--"), Int(tail) != nil else { return (argument, nil) }
        return (String(argument.prefix(2)), tail)
    }
}

extension Option {
    fileprivate func isNamed(_ text: String) -> Bool { text == name || text == short }
}
