import Feeds

extension Source {
    /// Fetches and reads once, with no store and no memory of earlier polls.
    package func pollOnce(reading recipe: Recipe, done: @escaping (Result<Reading, PollError>) -> Void) {
        _ = fetch(after: PreviousPolls(isOnlyPoll: true)) { fetched in
            let result = Result { () throws(PollError) -> Reading in
                switch fetched.outcome {
                case .reply(let reply): try recipe.read(reply)
                case .reading(let reading, _): reading
                case .failure(let error): throw error
                case .withheld(let refusal): throw PollError(.limit, refusal.description)
                case .unchanged, .cutOff: throw PollError(.network, "the request was cut off")
                }
            }
            done(result.mapError(fetched.masking))
        }
    }
}
