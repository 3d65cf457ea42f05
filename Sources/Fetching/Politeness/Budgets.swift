import Config
import Engine
import Timekeeping

/// The config's budgets, and the spending of them.
package final class Budgets {
    package private(set) var byName: [String: Budget] = [:]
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

    /// The earliest that a feed whose polls take `cost` calls may poll again, if the budget is to last.
    func pace(of feed: String, on name: String, cost: Int, at now: Timestamp) -> Delay? {
        guard let budget = byName[name] else { return nil }
        var lastCall = Timestamp(stored: notes[.call, feed])
        if let stored = lastCall, stored > now {
            // The clock has been set back since.
            lastCall = now
            notes.save([(.call, feed, now.stored)])
        }
        let next = budget.nextPoll(after: lastCall, cost: cost, at: now)
        return Delay(until: next, reason: "to make the budget \(name) last")
    }

    /// Calls `done` once the call is on disk. Only then may it be made, so that no crash loop can outspend a budget.
    /// The feed's last call is stored with it, so that a restart cannot bring its next one forward.
    func spend(from name: String, for feed: String?, at now: Timestamp, done: @escaping () -> Void) {
        guard var budget = byName[name] else { return done() }
        budget.spend(at: now)
        byName[name] = budget
        var changes: [SourceNotes.Change] = [(.budget, name, budget.note)]
        if let feed { changes.append((.call, feed, now.stored)) }
        notes.save(changes, needsFlush: true, done: done)
    }

    func forgetLastCall(of feed: String) {
        if notes[.call, feed] != nil { notes.save([(.call, feed, nil)]) }
    }
}
