import Config
import Engine
import HTTP
import Platform
import Timekeeping

/// Chooses each feed's source, and holds what the sources share: hosts, budgets, access tokens and commands' turns.
package final class Fetcher: SourceFactory {
    package let dispatcher: Dispatcher
    let environment: Environment
    /// Keeps pages until the last has come. With none, they are kept in memory.
    let spool: Spool?
    /// Nil where there is no reactor to watch a command from, as in virtual time.
    let commands: CommandQueue?
    private var tokenSources: [OAuthClient: TokenSource] = [:]

    package init(
        transport: any HTTPTransport, notes: SourceNotes, environment: Environment, spool: Spool? = nil,
        reactor: Reactor? = nil
    ) {
        commands = reactor.map(CommandQueue.init)
        self.environment = environment
        self.spool = spool
        dispatcher = Dispatcher(transport: transport, notes: notes, environment: environment)
    }

    @discardableResult
    package func apply(_ configuration: Configuration) -> Bool {
        dispatcher.apply(configuration)
        return dispatcher.budgets.apply(configuration)
    }

    package func source(for feed: FeedConfig, isEdited: Bool) -> any Source {
        // What the feed fetched before the edit is no reason to put off its first poll.
        if isEdited { dispatcher.budgets.forgetLastCall(of: feed.name) }
        switch feed.origin {
        case .web:
            let source = HTTPSource(feed: feed, fetcher: self)
            if let settings = feed.stream { return StreamSource(source, settings: settings) }
            return feed.recipe.backfill == nil ? source : BackfillingSource(present: source, feed: feed, fetcher: self)
        case .command:
            return CommandSource(feed: feed, fetcher: self)
        case .file:
            return FileSource(feed: feed, fetcher: self)
        case .feeds:
            return DerivedSource()
        }
    }

    func tokens(for client: OAuthClient) -> TokenSource {
        if let source = tokenSources[client] { return source }
        let source = TokenSource(client: client, dispatcher: dispatcher, scheduler: environment.scheduler)
        tokenSources[client] = source
        return source
    }
}
