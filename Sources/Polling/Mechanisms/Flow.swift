/// The state machine of one subscription: what was demanded, what waits to be sent, and whose turn it is.
///
/// It calls nothing. ``Outlet`` changes it under a lock, and performs its ``nextAction()`` after releasing that.
@usableFromInline
struct Flow<Output, Failure: Error> {
    @usableFromInline
    enum Action {
        case deliver(Output, to: (Output) -> Demand)
        case ask(Demand, of: (Demand) -> Void)
        case complete
    }

    // What it refers to, and lets go of once it has been cancelled or has completed.
    @usableFromInline var deliver: ((Output) -> Demand)?
    @usableFromInline var supplier: ((Demand) -> Void)?
    @usableFromInline var subscriber: (any Subscriber<Output, Failure>)?
    @usableFromInline var owned: [any Cancellable & AnyObject] = []

    @usableFromInline var queue = Queue<Output>()
    @usableFromInline var completion: Subscribers.Completion<Failure>?
    /// Demand that no delivered value has used up.
    @usableFromInline var demand = Demand.none
    /// The part of that which the supplier has not heard of.
    @usableFromInline var unannounced = Demand.none
    /// Whether the supplier is asked for one value at a time, rather than told of demand as it comes.
    @usableFromInline var isPulled = false
    @usableFromInline var awaitsPulledValue = false
    /// Whether a thread is inside the subscriber, or the supplier. That thread takes up whatever falls due meanwhile,
    /// which is why calls neither overlap nor recurse.
    @usableFromInline var isSignalling = true
    @usableFromInline var isAsking = false
    @usableFromInline var turn = Turn()

    @inlinable
    init(subscriber: AnySubscriber<Output, Failure>) {
        self.subscriber = subscriber.base
        deliver = subscriber.deliver
    }

    /// Whether it still takes values.
    @inlinable var isOpen: Bool { deliver != nil && completion == nil }

    /// Whether a value sent now is already demanded.
    @inlinable var hasRoom: Bool { demand > .max(queue.count) }

    /// How many waiting values nobody has demanded yet.
    @inlinable var surplus: Int { max(0, queue.count - (demand.max ?? .max)) }

    /// Demand that the supplier has heard of and not met.
    @inlinable var owed: Demand { demand - unannounced - queue.count }

    @inlinable
    mutating func add(_ more: Demand) {
        demand += more
        unannounced += more
    }

    /// Queues a value until it is demanded.
    @inlinable
    mutating func send(_ value: Output) {
        guard isOpen else { return }
        awaitsPulledValue = false
        if isSignalling, hasRoom { turn.noteValue() }
        queue.append(value)
    }

    /// Queues a value in place of the oldest one that is not demanded, which it returns.
    @inlinable @discardableResult
    mutating func sendReplacingSurplus(_ value: Output) -> Output? {
        let displaced = isOpen && surplus > 0 ? queue.remove(at: queue.count - surplus) : nil
        send(value)
        return displaced
    }

    /// Ends the stream. Finishing waits for every queued value, and a failure only for those already demanded.
    @inlinable
    mutating func finish(_ completion: Subscribers.Completion<Failure>) {
        guard isOpen else { return }
        self.completion = completion
    }

    /// Lets go of everything. Returns the flow as it was, for the caller to release outside the lock.
    @inlinable
    mutating func close() -> Flow {
        let last = self
        deliver = nil
        supplier = nil
        subscriber = nil
        owned = []
        queue = Queue()
        return last
    }

    @inlinable @inline(__always)
    mutating func nextAction() -> Action? {
        guard !isSignalling, deliver != nil else { return nil }
        if demand > .none, let value = queue.popFirst(), let deliver {
            demand -= .max(1)
            isSignalling = true
            turn.beginDelivery()
            return .deliver(value, to: deliver)
        }
        if turn.leftValues > 0 { turn.end() }
        if let completion {
            if case .finished = completion, !queue.isEmpty { return nil }
            isSignalling = true
            return .complete
        }
        let wanted = isPulled ? (awaitsPulledValue ? .none : min(demand, .max(1))) : unannounced
        guard !isAsking, wanted > .none, let supplier else { return nil }
        isAsking = true
        awaitsPulledValue = isPulled
        unannounced = .none
        return .ask(wanted, of: supplier)
    }
}
