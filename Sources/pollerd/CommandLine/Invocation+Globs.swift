import Client
import Config

extension Invocation {
    /// The first operand, if it is a glob.
    var glob: FeedPattern? {
        operands.first.map(FeedPattern.init).flatMap { $0.isGlob ? $0 : nil }
    }

    /// With names in place of its globs, but for an operand that the command expands itself.
    func resolvingGlobs() throws -> Invocation {
        var resolved = self
        for (index, operand) in zip(operands.indices, command.operands) where operand.completion == .feed {
            if operand.takesSeveralFeeds || namesURL { continue }
            resolved.operands[index] = try onlyFeed(matching: operands[index])
        }
        for option in command.options where option.completion == .feed && has(option) {
            let words = options[option] ?? []
            resolved.options[option] = try option.count == .any ? allFeeds(matching: words) : words.map(onlyFeed)
        }
        return resolved
    }

    /// A plain name stays, whether or not there is such a feed.
    func onlyFeed(matching text: String) throws -> String {
        let pattern = FeedPattern(text)
        guard pattern.isGlob else { return text }
        let matches = try knownFeeds().filter(pattern.matches)
        guard let first = matches.first else { throw pattern.noMatch }
        guard matches.count > 1 else { return first }
        let listing = matches.prefix(5).joined(separator: ", ") + (matches.count > 5 ? ", …" : "")
        throw command.usageFailure("this takes one feed, and \"\(text)\" matches \(matches.count): \(listing)")
    }

    private func allFeeds(matching words: [String]) throws -> [String] {
        let patterns = words.map(FeedPattern.init)
        let names = try patterns.flatMap { $0.isGlob ? try client.feeds(matching: $0).map(\.feed) : [$0.text] }
        // The names have to fit in one request.
        let most = 250
        guard names.count <= max(most, words.count) else {
            throw command.usageFailure("this takes \(most) feeds at most, and \(names.count) match")
        }
        return names
    }

    private func knownFeeds() throws -> [String] {
        guard command.options.contains(.config) else { return try client.feeds().map(\.feed) }
        return try Configuration.load(path: configPath, secrets: .warnIfUnreadable).feeds.map(\.name)
    }

    /// Runs `work` on the name of each of the daemon's feeds that match. One that fails does not stop the others.
    /// - Returns: How it ends, for the caller to throw once it has printed what there is.
    func forEachFeed(matching pattern: FeedPattern, _ work: (String) throws -> Void) throws -> Failure? {
        let names = try client.feeds(matching: pattern).map(\.feed)
        var failures = 0
        for name in names {
            do {
                try work(name)
            } catch let error as ClientError where error.problem == nil || error.problem?.status == 403 {
                // The rest would fare the same.
                throw error
            } catch {
                Console.report(Failure(error))
                failures += 1
            }
        }
        return failures == 0 ? nil : Failure("\(command.name) failed for \(failures) of \(names.count) feeds")
    }
}

extension DaemonClient {
    /// Without their data. A glob that matches none is a failure.
    func feeds(matching pattern: FeedPattern) throws -> [Snapshot] {
        let matches = try feeds().filter { pattern.matches($0.feed) }
        guard !matches.isEmpty else { throw pattern.noMatch }
        return matches
    }
}

extension FeedPattern {
    fileprivate var noMatch: Failure { Failure("no feed matches \"\(text)\"") }
}
