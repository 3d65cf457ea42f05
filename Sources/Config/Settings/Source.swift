import Documents
import Platform

/// One config file, and what has been found wrong with it.
final class Source {
    let path: String
    let secrets: SecretPolicy
    let roots: [TomlValue]
    /// Lines whose syntax error has been reported already.
    let brokenLines: Set<Int>
    private(set) var mistakes: [Mistake] = []
    private(set) var warnings: [Mistake] = []
    /// The same for all the files of one config.
    var context = ReadingContext()
    /// Lets feeds that give the same path share it.
    var parsedPaths: [String: JSONPath] = [:]

    /// What its relative paths start from.
    private(set) lazy var folder = File.folder(of: path)

    static let largestFile = 256 << 20

    init(path: String, bytes: [UInt8], secrets: SecretPolicy) {
        let file = TomlFile(bytes)
        self.path = path
        self.secrets = secrets
        roots = file.roots
        brokenLines = Set(file.errors.map(\.position.line))
        mistakes = file.errors.map { Mistake(file: path, position: $0.position, cause: $0.cause) }
    }

    init(path: String, unreadable error: SystemError) {
        self.path = path
        secrets = .required
        roots = []
        brokenLines = []
        mistakes = [Mistake(file: path, position: nil, cause: "cannot read it: \(error.cause)")]
    }

    convenience init(path: String, secrets: SecretPolicy) {
        do {
            self.init(path: path, bytes: try File.read(path, limit: Self.largestFile), secrets: secrets)
        } catch {
            self.init(path: path, unreadable: error)
        }
    }

    func addMistake(_ cause: String, at position: Position) {
        mistakes.append(Mistake(file: path, position: position, cause: cause))
    }

    func addWarning(_ cause: String, at position: Position) {
        warnings.append(Mistake(file: path, position: position, cause: cause))
    }

    /// The end of a message about an unknown name. Only the first mistakes get one, since each is a search.
    func suggestion(for name: String, among known: some Sequence<String>) -> String? {
        guard mistakes.count < 50 else { return nil }
        return name.nearest(in: known.sorted()).map { "did you mean \"\($0)\"?" }
    }
}
