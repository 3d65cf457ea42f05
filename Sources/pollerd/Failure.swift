import Client
import Config

enum ExitStatus: Int32, CaseIterable {
    case done = 0
    case failed = 1
    case badUsage = 2
    case badConfig = 78

    var meaning: String {
        switch self {
        case .done: "Done, or the reader of the output has left"
        case .failed: "Failed"
        case .badUsage: "Bad usage"
        case .badConfig: "Bad config"
        }
    }
}

/// Why a command ends early, and what the user can do next.
struct Failure: Error {
    var message: String
    var advice: String?
    var status = ExitStatus.failed
    /// Lines in the form `FILE:LINE:COLUMN: cause`, printed bare so that editors can jump to them.
    var mistakes: [String] = []
}

extension Failure {
    init(_ message: String, advice: String? = nil) {
        self.init(message: message, advice: advice)
    }

    init(_ error: any Error) {
        switch error {
        case let failure as Failure: self = failure
        case let error as ClientError:
            let status: ExitStatus = error.problem?.status == 400 ? .badUsage : .failed
            self.init(message: error.description, advice: error.advice, status: status)
        case let errors as ConfigErrors:
            self.init(message: "the config is not valid", status: .badConfig, mistakes: errors.mistakes.map { "\($0)" })
        default: self.init("\(error)")
        }
    }
}
