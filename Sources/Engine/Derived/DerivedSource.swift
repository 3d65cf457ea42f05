import Polling

/// A feed that is made of other feeds. Its `DerivedGroup` says when it reads, and which of their versions.
package final class DerivedSource: Source {
    /// Set for as long as it is the feed's turn.
    var reader: InputReader?

    package init() {}

    package func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
        if let reader { return reader.read(after: previous, done: done) }
        // Out of turn, the inputs could be half-way through a change.
        let isSettled = previous.hasData && previous.error == nil
        done(Fetched(isSettled ? .unchanged : .withheld(Refusal("no input has new data"))))
        return nil
    }
}
