import Platform

enum Program {
    static func run(_ arguments: [String]) -> ExitStatus {
        do {
            switch try ParsedArguments(parsing: arguments) {
            case .version: Console().print(text: "pollerd \(pollerdVersion)")
            case .help(let command): Console().print(command.map(Help.page) ?? Help.overview)
            case .run(let invocation): try invocation.command.run(invocation.resolvingGlobs())
            }
            return .done
        } catch {
            let failure = Failure(error)
            Console.report(failure)
            return failure.status
        }
    }
}
