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

    /// Its headline, after the alerts that are in force.
    package var valueCell: Span {
        guard !alerts.isEmpty else { return Span(headline ?? "-") }
        let names = "[\(alerts.joined(separator: ", "))]"
        return Span(headline.map { "\(names) \($0)" } ?? names, .bad)
    }

    /// When it polls next, and why then.
    package func nextPollText(_ clock: LocalTime) -> String {
        let parts = [nextPollAt.map(clock.until), isPaused ? nil : nextPollReason].compactMap(\.self)
        return parts.isEmpty ? "-" : parts.joined(separator: ", ")
    }
}

extension Style {
    /// For the summary of an event of this type.
    package init(ofEvent type: String?) {
        switch type {
        case "failed", "alert": self = .bad
        case "recovered", "resolved": self = .good
        default: self = .plain
        }
    }
}
