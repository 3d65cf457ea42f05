import Config
import Daemon
import Documents
import Feeds
import HTTP

/// What is at a URL: the feed that would watch it, and that feed's data now.
struct Finding {
    var feed: NewFeed
    let reading: Reading
    private let feedLink: String?

    /// Asks the URL in the first operand. A page that names its news feed gives that, unless `--provider` is given.
    static func find(for invocation: Invocation, in configuration: Configuration, isVerbose: Bool = false) throws
        -> Finding
    {
        let provider = invocation[.provider]
        let page = try Finding(at: invocation.url, provider: provider, in: configuration, isVerbose: isVerbose)
        guard provider == nil, let link = page.feedLink.flatMap({ WebAddress($0) }) else { return page }
        do {
            var news = try Finding(at: link, provider: "rss", in: configuration, isVerbose: isVerbose)
            news.feed.name = page.feed.name
            Console.note("the page names a news feed, so this is that; for the page itself, add `--provider html`")
            return news
        } catch {
            Console.note("the page names a news feed, which fails: \(Failure(error).message)")
            return page
        }
    }

    private init(at url: WebAddress, provider: String?, in configuration: Configuration, isVerbose: Bool) throws {
        let request = try Self.request(for: url)
        let onTrace = isVerbose ? Console.show : nil
        self = try blaming(url.mayHoldSecret ? url.origin : url.redacted) {
            try Probe.fetch(request, in: configuration, onTrace: onTrace) { reply throws(PollError) in
                try Finding(in: reply, from: url, provider: provider)
            }
        }
    }

    private init(in reply: Reply, from url: WebAddress, provider chosen: String?) throws(PollError) {
        let guess = chosen == nil ? ProviderGuess(for: reply, path: url.path) : nil
        guard let provider = (chosen ?? guess?.provider).flatMap(Providers.named) else {
            throw PollError(.parse, "no provider reads the reply")
        }
        let recipe = Recipe(provider: provider, options: FeedOptions())
        feed = NewFeed(name: FeedNames.name(for: url), provider: provider.name, url: url)
        feedLink = guess?.feedLink
        do {
            reading = try recipe.read(reply)
        } catch {
            guard provider.name == "csv", let rows = Self.readWithoutHeader(reply, by: provider) else { throw error }
            Console.note("no row is clearly the header, so all are data; to name the columns, set header_row")
            feed.lines = ["header_row = 0"]
            reading = rows
        }
    }

    private static func readWithoutHeader(_ reply: Reply, by provider: any Provider) -> Reading? {
        var options = FeedOptions()
        options.csv.headerRow = 0
        return try? Recipe(provider: provider, options: options).read(reply)
    }

    /// A feed that only serves to make the request. A page's reply knows its address, for the links in it.
    private static func request(for url: WebAddress) throws -> FeedConfig {
        let text = "[feeds.new]\nprovider = \"html\"\nurl = \(NewFeed.quoted(url.text))"
        guard let feed = try Configuration.load(text: text, named: "URL").feeds.first else {
            throw Failure("the URL makes no feed")
        }
        return feed
    }
}

extension Invocation {
    /// The first operand. It is not quoted in the failure, since it may hold a secret.
    var url: WebAddress {
        get throws(Failure) {
            guard let url = WebAddress(typed: operands[0]) else {
                throw command.usageFailure("that is no URL: give one such as https://example.org/news")
            }
            return url
        }
    }
}

extension Option {
    static let provider = Option(
        name: "--provider", value: "NAME", choices: ["rss", "json", "xml", "csv", "text", "html", "product"],
        help: "Read the URL with this provider, whatever it looks like")
}
