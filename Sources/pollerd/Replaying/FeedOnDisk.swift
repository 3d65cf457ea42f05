import Config
import Documents
import Feeds
import Glibc
import HTTP
import Platform
import Timekeeping

/// A feed as the config on disk has it, which need not be as the daemon runs it.
struct FeedOnDisk {
    let configuration: Configuration
    let feed: FeedConfig

    /// Reads the feed that the first operand names. Secrets are needed only to make a request.
    init(_ invocation: Invocation, needsSecrets: Bool) throws {
        let path = invocation.configPath
        configuration = try Configuration.load(path: path, secrets: needsSecrets ? .required : .warnIfUnreadable)
        let name = invocation.operands[0]
        guard let feed = configuration.feeds.first(where: { $0.name == name }) else {
            let suggestion = name.suggestion(among: configuration.feeds.map(\.name))
            throw Failure("\(path) has no feed \"\(name)\"\(suggestion)")
        }
        self.feed = feed
    }

    /// Reads a saved reply. `-` is standard input.
    func read(file: String) throws -> Reading {
        let saved: [UInt8]
        do {
            saved = try File.read(file == "-" ? "/dev/stdin" : file, limit: feed.maxBody)
        } catch {
            throw error.code == EFBIG ? Failure("\(file) is larger than the feed's max_body") : Failure(error)
        }
        let body: [UInt8]
        do {
            body = try BodyUnpacker.unpack(saved, maxBody: feed.maxBody)
        } catch {
            throw Failure("\(file): \(error.message)")
        }
        var reply = Reply(status: 200, body: body, receivedAt: .now)
        reply.mayBeEmpty = feed.origin != .web
        if let url = feed.url, let address = WebAddress(url.reveal()) {
            reply.address = ReplyAddress(address, isSecret: url.isReference)
        }
        return try blaming(file) { try feed.recipe.read(reply) }
    }
}

/// Runs `work`, and puts `source` at the start of a poll's error.
func blaming<Value>(_ source: String, _ work: () throws -> Value) throws -> Value {
    do {
        return try work()
    } catch let error as PollError {
        throw Failure("\(source): \(error.message) (\(error.kindName))")
    }
}
