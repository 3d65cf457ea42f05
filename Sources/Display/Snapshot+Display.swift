import Client

/// The words that `status` and `top` use for a feed.
extension Snapshot {
    package var stateCell: Span {
        switch (state, isStale) {
        case ("ok", false): Span(state, .good)
        case ("ok", true): Span("stale", .caution)
        default: Span(state + (isStale ? ", stale" : ""), state == "failing" ? .bad : .caution)
        }
    }

    /// When it polls next, and why then.
    package func nextPollText(_ clock: LocalTime) -> String {
        let parts = [nextPollAt.map(clock.until), isPaused ? nil : nextPollReason].compactMap(\.self)
        return parts.isEmpty ? "-" : parts.joined(separator: ", ")
    }
}
