import Documents
import Timekeeping

/// Which of a feed's alerts are in force, and which are waiting out their `for`. It reads no clock.
///
/// Its JSON is part of the store's format: for each such alert, `{told}` or `{true_since, when}`.
package struct AlertStates: Equatable, Sendable {
    /// What is known of a feed at the moment when its alerts are judged.
    package struct Moment {
        let time: Timestamp
        /// Whether a poll has just succeeded. If not, only the alerts that use `stale()` are judged.
        let hasPolled: Bool
        /// Nil while it is too soon to say, which leaves those alerts as they are.
        let isStale: Bool?

        package init(time: Timestamp, hasPolled: Bool, isStale: Bool?) {
            self.time = time
            self.hasPolled = hasPolled
            self.isStale = isStale
        }
    }

    /// An alert has started, is told again, or has ended.
    package struct News: Equatable {
        package let name: String
        package let isResolved: Bool
        fileprivate let text: String

        package func summary(feed: String) -> String { "\(feed): \(text)".line(of: Summary.limit) }
    }

    private enum State: Equatable {
        /// `condition` is a digest of `when`, since the wait does not carry over to another.
        case waiting(since: Timestamp, condition: String)
        case inForce(toldAt: Timestamp)
    }

    private var states: [String: State] = [:]

    package init() {}

    package func isInForce(_ name: String) -> Bool {
        if case .inForce = states[name] { true } else { false }
    }

    /// An alert that has left the config is forgotten, with no event.
    package mutating func adapt(to alerts: [Alert]) {
        guard !states.isEmpty else { return }
        states = states.filter { name, state in
            guard let alert = alerts.first(where: { $0.name == name }) else { return false }
            guard case .waiting(_, let condition) = state else { return true }
            return condition == alert.conditionMark
        }
    }

    package mutating func correctTimes(by correct: (Timestamp) -> Timestamp) {
        states = states.mapValues { state in
            switch state {
            case .waiting(let since, let condition): .waiting(since: correct(since), condition: condition)
            case .inForce(let toldAt): .inForce(toldAt: correct(toldAt))
            }
        }
    }

    /// When the alert's `for` or `repeat` runs out.
    package func dueTime(of alert: Alert) -> Timestamp? {
        switch states[alert.name] {
        case .waiting(let since, _): since + (alert.hold ?? .zero)
        case .inForce(let toldAt): alert.repeatEvery.map { toldAt + $0 }
        case nil: nil
        }
    }

    package mutating func judge(_ findings: AlertFindings, at moment: Moment) -> [News] {
        // A clock that steps back must not make a wait longer than it is.
        if !states.isEmpty { correctTimes { min($0, moment.time) } }
        var news: [News] = []
        for finding in findings.each {
            let isJudged = finding.alert.usesStaleness ? moment.isStale != nil : moment.hasPolled
            guard isJudged else { continue }
            let truths = moment.isStale == true ? finding.whenStale : finding.whenFresh
            let item =
                isInForce(finding.alert.name)
                ? judgeEnd(of: finding, truths, at: moment.time) : judgeStart(of: finding, truths, at: moment.time)
            if let item { news.append(item) }
        }
        return news
    }

    private mutating func judgeStart(
        of finding: AlertFindings.Finding, _ truths: AlertFindings.Truths, at now: Timestamp
    ) -> News? {
        let alert = finding.alert
        // One that started while its `until` holds would end and start again at every poll.
        guard truths.when == true, truths.until != true else {
            if states[alert.name] != nil { states[alert.name] = nil }
            return nil
        }
        if states[alert.name] == nil { states[alert.name] = .waiting(since: now, condition: alert.conditionMark) }
        return tellIfDue(finding, at: now)
    }

    private mutating func judgeEnd(of finding: AlertFindings.Finding, _ truths: AlertFindings.Truths, at now: Timestamp)
        -> News?
    {
        let alert = finding.alert
        let hasEnded = alert.until == nil ? truths.when.map { !$0 } : truths.until
        if hasEnded == true {
            states[alert.name] = nil
            return News(name: alert.name, isResolved: true, text: "\(alert.name) alert ended")
        }
        let isKnownToLast = truths.when != nil || hasEnded == false
        return isKnownToLast ? tellIfDue(finding, at: now) : nil
    }

    private mutating func tellIfDue(_ finding: AlertFindings.Finding, at now: Timestamp) -> News? {
        guard let due = dueTime(of: finding.alert), due <= now, let text = finding.text else { return nil }
        states[finding.alert.name] = .inForce(toldAt: now)
        return News(name: finding.alert.name, isResolved: false, text: text)
    }
}

extension AlertStates {
    package init(stored: JSON) {
        for (name, state) in stored.members ?? [] {
            if let toldAt = state["told"]?.millisecondTime {
                states[name] = .inForce(toldAt: toldAt)
            } else if let since = state["true_since"]?.millisecondTime, let condition = state["when"]?.string {
                states[name] = .waiting(since: since, condition: condition)
            }
        }
    }

    package var stored: JSON? {
        guard !states.isEmpty else { return nil }
        let members = states.sorted { $0.key < $1.key }.map { name, state -> (name: String, value: JSON) in
            switch state {
            case .inForce(let toldAt):
                (name, ["told": JSON(toldAt.milliseconds)])
            case .waiting(let since, let condition):
                (name, ["true_since": JSON(since.milliseconds), "when": JSON(condition)])
            }
        }
        return JSON(members: members)
    }
}

extension Alert {
    fileprivate var conditionMark: String { Digest(of: when.text).mark }
}
