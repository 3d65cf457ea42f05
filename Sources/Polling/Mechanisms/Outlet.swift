/// The downstream end of every source, and of every operator that holds values back.
///
/// It keeps the subscriber's side of the contract, so that its users need not: values wait for demand, signals are
/// serial and never recurse, nothing follows the end, and the end frees the subscriber and cancels what it ``own(_:)``s.
@usableFromInline
final class Outlet<Output, Failure: Error>: Subscription {
    @usableFromInline let flow: Locked<Flow<Output, Failure>>
    /// A call through `any Subscription` always runs generic code, but a closure made in `init` is specialised with it.
    @usableFromInline let addDemand: (Outlet, Demand) -> Void
    @usableFromInline let stop: (Outlet) -> Void

    /// Gives the subscriber its subscription. What it requests meanwhile is acted on afterwards.
    ///
    /// `source` lives for as long as the subscriber holds that subscription.
    @inlinable
    init(to subscriber: AnySubscriber<Output, Failure>, keeping source: AnyObject? = nil) {
        addDemand = { outlet, demand in outlet.update(mayWait: false) { $0.add(demand) } }
        stop = { $0.close() }
        flow = Locked(Flow(subscriber: subscriber))
        if let source {
            subscriber.receive(subscription: KeepingSubscription(outlet: self, source: source))
        } else {
            subscriber.receive(subscription: self)
        }
        flow.withLock { $0.isSignalling = false }
    }

    // MARK: For the subscriber

    @usableFromInline
    func request(_ demand: Demand) {
        addDemand(self, demand)
    }

    @usableFromInline
    func cancel() {
        stop(self)
    }

    // MARK: For the publisher

    @inlinable
    func send(_ value: Output) {
        update { $0.send(value) }
    }

    @inlinable
    func finish(_ completion: Subscribers.Completion<Failure>) {
        update { $0.finish(completion) }
    }

    /// Tells `supplier` of all demand, past and future, once each. Its calls never overlap.
    @inlinable
    func onDemand(_ supplier: @escaping (Demand) -> Void) {
        update { if $0.isOpen { $0.supplier = supplier } }
    }

    /// Calls `produce` when there is demand, and not again until a value has been sent and delivered.
    @inlinable
    func pull(_ produce: @escaping (Demand) -> Void) {
        update {
            $0.isPulled = true
            if $0.isOpen { $0.supplier = produce }
        }
    }

    /// Cancels `work` when the subscription ends, or now if it has.
    @inlinable @discardableResult
    func own<Work: Cancellable & AnyObject>(_ work: Work) -> Work {
        let isKept = flow.withLock {
            if $0.isOpen { $0.owned.append(work) }
            return $0.isOpen
        }
        if !isKept { work.cancel() }
        return work
    }

    /// Changes the flow, and then does whatever that made due. An operator keeps its own state under the same lock by
    /// touching it only in here.
    ///
    /// It may wait for another thread that has been left too much to deliver: see ``Turn``.
    @inlinable @discardableResult
    func update<Result>(mayWait: Bool = true, _ change: (inout Flow<Output, Failure>) -> Result) -> Result {
        var action: Flow<Output, Failure>.Action?
        var isCrowded = false
        let result = flow.withLock {
            let result = change(&$0)
            action = $0.nextAction()
            isCrowded = $0.turn.isCrowded
            return result
        }
        while let current = action.take() {
            action = perform(current)
        }
        if isCrowded, mayWait { waitForTurnToEnd() }
        return result
    }

    @usableFromInline
    func waitForTurnToEnd() {
        func look() -> Turn? {
            flow.withLock { $0.deliver == nil ? nil : $0.turn }
        }
        if look()?.waitForEnd(look: look) == false { flow.withLock { $0.turn.noteStuck() } }
    }

    @inlinable @inline(__always)
    func perform(_ action: Flow<Output, Failure>.Action) -> Flow<Output, Failure>.Action? {
        switch action {
        case .deliver(let value, let deliver):
            let more = deliver(value)
            return flow.withLock {
                $0.isSignalling = false
                $0.add(more)
                return $0.nextAction()
            }
        case .ask(let demand, let supplier):
            supplier(demand)
            return flow.withLock {
                $0.isAsking = false
                return $0.nextAction()
            }
        case .complete:
            complete()
            return nil
        }
    }

    @inlinable
    func complete() {
        let last = close()
        if let completion = last.completion { last.subscriber?.receive(completion: completion) }
    }

    @inlinable @discardableResult
    func close() -> Flow<Output, Failure> {
        let last = flow.withLock { $0.close() }
        for work in last.owned { work.cancel() }
        return last
    }
}

/// An outlet as a subscription that keeps its source alive. The outlet cannot do so itself: its source holds it, so the
/// two would outlive a subscriber that never cancels.
@usableFromInline
struct KeepingSubscription<Output, Failure: Error>: Subscription {
    let outlet: Outlet<Output, Failure>
    let source: AnyObject

    @usableFromInline
    init(outlet: Outlet<Output, Failure>, source: AnyObject) {
        self.outlet = outlet
        self.source = source
    }

    @usableFromInline
    func request(_ demand: Demand) {
        outlet.request(demand)
    }

    @usableFromInline
    func cancel() {
        outlet.cancel()
    }
}

extension AnyPublisher {
    /// A publisher that gives each subscriber an ``Outlet``, and has `start` feed it.
    @inlinable
    static func withOutlet(_ start: @escaping (Outlet<Output, Failure>) -> Void) -> AnyPublisher {
        AnyPublisher { start(Outlet(to: $0)) }
    }
}
