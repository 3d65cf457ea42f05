import Config
import Documents
import Engine
import Timekeeping

/// The config's budgets, and the spending of them.
package final class Budgets {
    package private(set) var byName: [String: Budget] = [:]
    /// How many requests each feed's last poll took, which its budget has to allow for again.
    var callsPerPoll: [String: Int] = [:]
    private let notes: SourceNotes

    init(notes: SourceNotes) { self.notes = notes }

    /// Returns whether any budget is now different, or shared among a different number of feeds.
    func apply(_ configuration: Configuration) -> Bool {
        var feedCounts: [String: Int] = [:]
        for name in configuration.feeds.compactMap(\.budget) { feedCounts[name, default: 0] += 1 }
        let earlier = byName
        byName = [:]
        for (name, settings) in configuration.budgets {
            byName[name] = Budget(settings: settings, feedCount: feedCounts[name] ?? 1, note: notes[.budget, name])
        }
        return byName.contains { name, budget in
            budget.settings != earlier[name]?.settings || budget.feedCount != earlier[name]?.feedCount
        }
    }

    func refusal(by name: String, at now: Timestamp) -> Refusal? {
        guard let budget = byName[name], budget.callsLeft(at: now) == 0 else { return nil }
        let refill = budget.refill(after: now)
        return Refusal("the budget \(name) is spent until \(refill.wholeSeconds)", until: refill)
    }

    /// The earliest that a feed may poll again, if the budget is to last. It mends a last call that is in the future.
    func pace(of feed: String, on name: String, at now: Timestamp) -> Delay? {
        guard let budget = byName[name] else { return nil }
        var lastCall = Timestamp(stored: notes[.call, feed])
        if let stored = lastCall, stored > now {
            // The clock has been set back since.
            lastCall = now
            notes.save([(.call, feed, now.stored)])
        }
        let next = budget.nextPoll(after: lastCall, cost: callsPerPoll[feed] ?? 1, at: now)
        return Delay(until: next, reason: "to make the budget \(name) last")
    }

    /// One call that has been paid for.
    struct Payment {
        fileprivate let budget: String
        fileprivate let feed: String?
        fileprivate let time: Timestamp
        fileprivate let earlierCall: JSON?
    }

    /// Calls `done` once the call is on disk. Only then may it be made, so that no crash loop can outspend a budget.
    /// The feed's last call is stored with it, so that a restart cannot bring its next one forward.
    func pay(from name: String, for feed: String?, at now: Timestamp, done: @escaping (Payment) -> Void) {
        let payment = Payment(budget: name, feed: feed, time: now, earlierCall: feed.flatMap { notes[.call, $0] })
        notes.save(book(1, of: payment, lastCall: now.stored), needsFlush: true) { done(payment) }
    }

    /// Gives back a call that was never sent.
    func refund(_ payment: Payment) {
        notes.save(book(-1, of: payment, lastCall: payment.earlierCall))
    }

    /// Counts the calls, and returns what to store.
    private func book(_ count: Int, of payment: Payment, lastCall: JSON?) -> [SourceNotes.Change] {
        guard var budget = byName[payment.budget] else { return [] }
        budget.spend(count, at: payment.time)
        byName[payment.budget] = budget
        var changes: [SourceNotes.Change] = [(.budget, payment.budget, budget.note)]
        if let feed = payment.feed { changes.append((.call, feed, lastCall)) }
        return changes
    }

    func forgetLastCall(of feed: String) {
        if notes[.call, feed] != nil { notes.save([(.call, feed, nil)]) }
    }
}
