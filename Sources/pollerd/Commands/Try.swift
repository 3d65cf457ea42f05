import Config
import Daemon
import Display
import Documents
import Feeds
import Glibc
import Platform
import Timekeeping

extension Command {
    static let trial = Command(
        name: "try", summary: "Poll a feed once, with no daemon, and print its data",
        description: """
            Polls a feed once, with no daemon and no stored state, and prints its data as JSON, with or without \
            `--json`.
            """,
        operands: [.feed], options: [.config, .file, .json],
        examples: ["paris", "euro --file monday.xml --file tuesday.xml"]
    ) { invocation in
        let files = invocation.options[.file] ?? []
        // Saved replies are read without a request, so without the secrets that one would need.
        let secrets: SecretPolicy = files.isEmpty ? .required : .warnIfUnreadable
        let configuration = try Configuration.load(path: invocation.configPath, secrets: secrets)
        let name = invocation.operands[0]
        guard let feed = configuration.feeds.first(where: { $0.name == name }) else {
            let suggestion = name.suggestion(among: configuration.feeds.map(\.name))
            throw Failure("\(invocation.configPath) has no feed \"\(name)\"\(suggestion)")
        }
        var dryRun = DryRun(feed: feed)
        if files.count > 1 {
            try dryRun.printChanges(between: files)
        } else {
            try dryRun.printData(from: files.first, configuration: configuration)
        }
    }
}

extension Option {
    fileprivate static let file = Option(
        name: "--file", value: "PATH", count: .any, completion: .file,
        help: "Read a saved reply; with several, print the changes",
        manual: """
            Read a saved reply instead; `-` is stdin. With several, print a JSON array of changes for each pair in \
            turn
            """)
}

/// Takes replies through a feed's recipe as the daemon would, keeping nothing.
private struct DryRun {
    let feed: FeedConfig
    var warned: Set<String> = []

    mutating func printData(from file: String?, configuration: Configuration) throws {
        let reading = try file.map(read) ?? blaming(feed.name) { try Trial.poll(feed, in: configuration) }
        warn(reading.warnings + feed.recipe.begin(with: reading.data, at: .now).warnings)
        Console().print(reading.data)
    }

    mutating func printChanges(between files: [String]) throws {
        var last: (data: JSON, memory: JSON?)?
        for file in files {
            let reading = try read(file)
            let verdict = try blaming(file) {
                guard let last else { return feed.recipe.begin(with: reading.data, at: .now) }
                return try feed.recipe.compare(previous: last.data, memory: last.memory, new: reading.data, at: .now)
            }
            warn(reading.warnings + verdict.warnings)
            if last != nil { Console().print(JSON(array: verdict.changes.map(\.json))) }
            last = (reading.data, verdict.memory)
        }
    }

    private func read(_ file: String) throws -> Reading {
        let body: [UInt8]
        do { body = try File.read(file == "-" ? "/dev/stdin" : file, limit: feed.maxBody) } catch {
            throw error.code == EFBIG ? Failure("\(file) is larger than the feed's max_body") : Failure(error)
        }
        return try blaming(file) {
            try feed.recipe.read(Reply(status: 200, body: body, charset: nil, receivedAt: .now))
        }
    }

    private mutating func warn(_ warnings: [String]) {
        for warning in warnings where warned.insert(warning).inserted { Console.warn(warning) }
    }

    private func blaming<Value>(_ source: String, _ work: () throws -> Value) throws -> Value {
        do { return try work() } catch let error as PollError {
            throw Failure("\(source): \(error.message) (\(error.kind.rawValue))")
        }
    }
}
