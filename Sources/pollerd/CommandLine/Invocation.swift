import Client
import Display
import Documents
import Timekeeping

/// A command with the arguments it was given.
struct Invocation {
    let command: Command
    var operands: [String] = []
    var options: [Option: [String]] = [:]

    func has(_ option: Option) -> Bool { options[option] != nil }

    subscript(option: Option) -> String? { options[option]?.last }

    var client: DaemonClient { DaemonClient(socket: self[.socket]) }

    /// The option's value as `parse` reads it. What it cannot read is bad usage.
    func value<Value>(of option: Option, _ parse: (String) throws -> Value) throws(Failure) -> Value? {
        do { return try self[option].map(parse) } catch { throw command.usageFailure("\(option.name): \(error)") }
    }

    func operand<Value>(_ position: Int, _ parse: (String) throws -> Value) throws(Failure) -> Value {
        do { return try parse(operands[position]) } catch { throw command.usageFailure("\(error)") }
    }

    func time(_ option: Option) throws(Failure) -> Timestamp? {
        try value(of: option) { try LocalTime().parse($0) }
    }

    func count(_ option: Option) throws(Failure) -> Int? {
        try value(of: option) { text in
            guard let count = Int(text), count >= 0 else { throw InputError("\"\(text)\" is not a whole number") }
            return count
        }
    }

    func forbid(_ first: Option, with second: Option) throws(Failure) {
        if has(first) && has(second) { throw command.usageFailure("\(first.name) cannot be used with \(second.name)") }
    }

    /// Holds the arguments against the command's declaration.
    func validate() throws(Failure) {
        let missing = command.operands.filter { $0.count == .one }.dropFirst(operands.count).map(\.name)
        if !missing.isEmpty { throw command.usageFailure("\(command.name) needs \(missing.joined(separator: " "))") }
        if command.operands.last?.count != .any, let extra = operands.dropFirst(command.operands.count).first {
            throw command.usageFailure("\"\(extra)\" is one argument too many for \(command.name)")
        }
        for (operand, value) in zip(command.operands, operands) where value.isEmpty && operand.name != "PATH" {
            throw command.usageFailure("\(operand.name) is empty")
        }
        for option in command.options {
            let values = options[option] ?? []
            if values.isEmpty && option.count == .required {
                throw command.usageFailure("\(command.name) needs \(option.label)")
            }
            if values.count > 1 && option.count != .any {
                throw command.usageFailure("\(option.name) is given more than once")
            }
            for value in values where !option.choices.isEmpty && !option.choices.contains(value) {
                throw command.usageFailure(
                    "\(option.name) cannot be \"\(value)\"" + value.suggestion(among: option.choices))
            }
        }
    }
}
