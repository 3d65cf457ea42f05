import Documents
import Feeds
import Polling

/// What a source brought back from one poll.
package struct Fetched: Sendable {
    package enum Outcome: Sendable {
        /// Bytes for the feed's provider to read.
        case reply(Reply)
        /// Data that the source had to read itself, as when it joins pages. A digest of the bytes behind it lets the
        /// engine know a repeat.
        case reading(Reading, bodyDigest: Digest?)
        /// There is nothing new since the checkpoint.
        case unchanged
        case failure(PollError)
        /// Nothing was asked, so this was no poll.
        case withheld(Refusal)
        /// Something on the way ended a long poll's wait, which is neither news nor a failure.
        case cutOff
    }

    package var outcome: Outcome
    /// The checkpoint to store if the poll succeeds. Nil keeps the old one.
    package var checkpoint: Checkpoint?
    /// The checkpoint to store if it does not, as when the reply turns out to be malformed. Nil keeps the old one.
    package var checkpointOnFailure: Checkpoint?

    /// When the work really began, if it had to wait for its turn. The schedule counts from then.
    package var startedAt: Instant?
    /// How long the reply says that it stays the same.
    package var freshFor: Duration?
    /// Whether a long poll has got further in its stream, so that the next may start at once.
    package var hasAdvanced = false
    /// Whether it came from a stream that is still open. A failure is then this message's alone, and no reason to back off.
    package var hasMore = false
    /// Whether this is another message than the last, even if its bytes are the same.
    package var isNewMessage = false
    /// The past days, if the feed's `backfill` was due.
    package var past: FetchedPast?
    /// Whether this may differ from the stored data for another reason than news, so that it is not compared.
    var startsAfresh = false
    /// For a derived feed whose inputs have had their values edited: the reply with stand-ins for those. See `ValueEdit`.
    var probe: Reply?
    /// Hides the source's secrets in an error or a warning.
    package var mask: @Sendable (String) -> String = { $0 }
    /// Where the last request went, if a redirect sent it there. An error is then about that address, and says so.
    package var redirectedTo: String?

    package init(_ outcome: Outcome) { self.outcome = outcome }

    var byteCount: Int {
        switch outcome {
        case .reply(let reply): reply.body.count
        case .reading(let reading, _): reading.data.byteCount
        case .unchanged, .failure, .withheld, .cutOff: 0
        }
    }

    /// The error as it may be shown and stored.
    func masking(_ error: PollError) -> PollError {
        let message = error.message + (redirectedTo.map { ", after a redirect to \($0)" } ?? "")
        return error.reworded(mask(message).printable)
    }
}
