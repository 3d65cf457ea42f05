import Foundation
import Polling

/// An upstream that a test drives by hand. It keeps the contract with none of the library's mechanisms.
// @unchecked Sendable: all of its state, and its links', is guarded by `lock`.
final class ManualSource: Publisher, @unchecked Sendable {
    typealias Output = Int
    typealias Failure = Fault

    final class Link: Subscription {
        private let lock: NSLock
        fileprivate var subscriber: AnySubscriber<Int, Fault>?
        fileprivate var demand = Demand.none
        private var isBusy = true
        private var next = 0

        fileprivate init(_ subscriber: AnySubscriber<Int, Fault>, lock: NSLock) {
            self.subscriber = subscriber
            self.lock = lock
        }

        func request(_ more: Demand) {
            lock.withLock { demand += more }
        }

        func cancel() {
            _ = lock.withLock { subscriber.take() }
        }

        /// Sends `value`, or the next of 0, 1, 2…, if there is demand and no signal is under way.
        func emit(_ value: Int? = nil) {
            let turn: (AnySubscriber<Int, Fault>, Int)? = lock.withLock {
                guard let subscriber, !isBusy, demand > .none else { return nil }
                isBusy = true
                demand -= 1
                next += 1
                return (subscriber, value ?? next - 1)
            }
            if let (subscriber, value) = turn { becomeIdle(adding: subscriber.receive(value)) }
        }

        /// Ends the stream, if no signal is under way.
        func end(_ completion: Subscribers.Completion<Fault>) {
            lock.withLock { isBusy ? nil : subscriber.take() }?.receive(completion: completion)
        }

        fileprivate func becomeIdle(adding more: Demand) {
            lock.withLock {
                isBusy = false
                demand += more
            }
        }
    }

    private let lock = NSLock()
    private var allLinks: [Link] = []

    var subscriptionCount: Int { lock.withLock { allLinks.count } }
    /// The subscriptions that have neither ended nor been cancelled.
    var links: [Link] { lock.withLock { allLinks.filter { $0.subscriber != nil } } }
    var demand: Demand { links.reduce(.none) { sum, link in lock.withLock { sum + link.demand } } }

    func receive<S: Subscriber>(subscriber: S) where S.Input == Int, S.Failure == Fault {
        let link = Link(AnySubscriber(subscriber), lock: lock)
        lock.withLock { allLinks.append(link) }
        subscriber.receive(subscription: link)
        link.becomeIdle(adding: .none)
    }

    func emit(_ values: Int...) {
        for value in values {
            for link in links { link.emit(value) }
        }
    }

    func end(_ completion: Subscribers.Completion<Fault> = .finished) {
        for link in links { link.end(completion) }
    }
}
