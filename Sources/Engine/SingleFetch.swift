import Feeds

extension Source {
    /// Fetches with no memory of earlier polls.
    package func fetchOnce(done: @escaping (Fetched) -> Void) {
        _ = fetch(after: PreviousPolls(isOnlyPoll: true), done: done)
    }
}

extension Fetched {
    /// What `read` makes of the one reply that was fetched. The feed's secrets are masked in any error.
    package func readingReply<Value>(with read: (Reply) throws(PollError) -> Value) throws(PollError) -> Value {
        switch outcome {
        case .reply(let reply):
            do { return try read(reply) } catch { throw masking(error) }
        case .failure(let error): throw masking(error)
        case .withheld(let refusal): throw PollError(.limit, refusal.description)
        case .reading, .unchanged, .cutOff: throw PollError(.network, "the request was cut off")
        }
    }
}
