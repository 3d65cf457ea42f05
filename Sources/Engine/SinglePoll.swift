import Config
import Feeds

/// Fetches and reads a feed once, with no store and no memory of earlier polls.
package func pollOnce(
    _ feed: FeedConfig, in configuration: Configuration, world: Surroundings,
    done: @escaping (Result<Reading, PollError>) -> Void
) {
    let dispatcher = Dispatcher(world: world, note: { _, _ in nil }, submit: { _, done in done?() })
    dispatcher.apply(configuration)
    let fetch = Fetch(
        feed: feed, record: FeedRecord(), template: nil, services: FetchServices(world: world, dispatcher: dispatcher))
    fetch.start { fetched in
        let result = Result { () throws(PollError) -> Reading in
            switch fetched {
            case .reply(let response): try feed.recipe.read(Reply(response, at: world.now))
            case .pages(let reading, _): reading
            case .failure(let error): throw error
            case .withheld(let refusal): throw FetchError.refused(refusal).pollError
            case .cutOff: throw PollError(.network, "the request was cut off")
            }
        }
        done(result.mapError(fetch.secrets.mask))
    }
}
