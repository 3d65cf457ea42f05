import Foundation
import Polling
import Testing

/// A subscriber that records what it is sent, and every breach of the contract.
// @unchecked Sendable: the record is guarded by `condition`, and `react` is set before subscribing.
final class Probe<Input, Failure: Error>: Subscriber, @unchecked Sendable {
    struct Record {
        var values: [Input] = []
        var completion: Subscribers.Completion<Failure>?
        var subscription: (any Subscription)?
        var breaches: [String] = []
        var signalsAfterCancel = 0
        fileprivate var demand = Demand.none
        fileprivate var isBusy = false
        fileprivate var isCancelled = false
    }

    /// Runs inside each delivery, and gives the demand to return.
    var react: (Probe, Input) -> Demand = { _, _ in .none }

    private let initial: Demand
    private let condition = NSCondition()
    private var stored = Record()

    init(demand: Demand = .none) {
        initial = demand
    }

    var record: Record { condition.withLock { stored } }
    var values: [Input] { record.values }
    var count: Int { condition.withLock { stored.values.count } }
    var hasEnded: Bool { record.completion != nil }
    var isFinished: Bool { hasEnded && failure == nil }
    var failure: Failure? {
        if case .failure(let error) = record.completion { error } else { nil }
    }

    func request(_ demand: Demand) {
        let subscription = condition.withLock {
            stored.demand += demand
            return stored.subscription
        }
        subscription?.request(demand)
    }

    func cancel() {
        record.subscription?.cancel()
        condition.withLock { stored.isCancelled = true }
    }

    /// Blocks until another thread makes `isReached` true. The limit only keeps a broken test from hanging. It is long
    /// because a new task waits for the shared pool behind every other test of the run.
    func wait(until isReached: (Record) -> Bool, sourceLocation: SourceLocation = #_sourceLocation) throws {
        let limit = Date(timeIntervalSinceNow: 600)
        let wasReached = condition.withLock {
            while !isReached(stored), condition.wait(until: limit) {}
            return isReached(stored)
        }
        try #require(wasReached, sourceLocation: sourceLocation)
    }

    func receive(subscription: any Subscription) {
        begin {
            if $0.subscription != nil { $0.breaches.append("a second subscription") }
            $0.subscription = subscription
        }
        if initial > .none { request(initial) }
        end(adding: .none)
    }

    func receive(_ input: Input) -> Demand {
        begin {
            if $0.demand == .none { $0.breaches.append("a value with no demand") }
            $0.demand -= 1
            $0.values.append(input)
        }
        let more = react(self, input)
        end(adding: more)
        return more
    }

    func receive(completion: Subscribers.Completion<Failure>) {
        begin { $0.completion = completion }
        end(adding: .none)
    }

    private func begin(_ note: (inout Record) -> Void) {
        condition.withLock {
            if stored.isBusy { stored.breaches.append("overlapping signals") }
            if stored.completion != nil { stored.breaches.append("a signal after the completion") }
            if stored.isCancelled { stored.signalsAfterCancel += 1 }
            stored.isBusy = true
            note(&stored)
            if stored.subscription == nil { stored.breaches.append("a signal before the subscription") }
        }
    }

    private func end(adding demand: Demand) {
        condition.withLock {
            stored.demand += demand
            stored.isBusy = false
            condition.broadcast()
        }
    }
}

extension Publisher {
    func probe(
        demand: Demand = .unlimited, react: @escaping (Probe<Output, Failure>, Output) -> Demand = { _, _ in .none }
    ) -> Probe<Output, Failure> {
        let probe = Probe<Output, Failure>(demand: demand)
        probe.react = react
        subscribe(probe)
        return probe
    }
}
