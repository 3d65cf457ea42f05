extension Publisher {
    /// Turns each value into a publisher, and passes on the values of all of those as they come.
    ///
    /// Each is asked for one value ahead of demand. It finishes when upstream and all of them have, and the first
    /// failure cancels the rest.
    ///
    /// - Parameter maxPublishers: How many may run at once. One keeps its place until its values have been demanded.
    /// - Parameter transform: Makes the publisher for a value.
    @preconcurrency @inlinable
    public func flatMap<P: Publisher>(
        maxPublishers: Subscribers.Demand = .unlimited, _ transform: @escaping @Sendable (Output) -> P
    ) -> AnyPublisher<P.Output, Failure> where P.Failure == Failure {
        flatten(maxPublishers, transform)
    }

    /// The same, for inner publishers that cannot fail.
    @preconcurrency @inlinable @_disfavoredOverload
    public func flatMap<P: Publisher>(
        maxPublishers: Subscribers.Demand = .unlimited, _ transform: @escaping @Sendable (Output) -> P
    ) -> AnyPublisher<P.Output, Failure> where P.Failure == Never {
        flatten(maxPublishers) { transform($0).setFailureType(to: Failure.self) }
    }

    @inlinable
    func flatten<P: Publisher>(
        _ maxPublishers: Demand, _ transform: @escaping (Output) -> P
    ) -> AnyPublisher<P.Output, Failure> where P.Failure == Failure {
        .withOutlet { outlet in
            let merger = outlet.own(Merger(outlet: outlet, maxPublishers: maxPublishers))
            outlet.onDemand { _ in merger.resumeStalled() }
            merger.outer.connect(to: self, onValue: { merger.add(transform($0)) }, onCompletion: merger.finishOuter)
        }
    }
}

extension Publisher where Failure == Never {
    /// The same, for an upstream that cannot fail.
    @preconcurrency @inlinable @_disfavoredOverload
    public func flatMap<P: Publisher>(
        maxPublishers: Subscribers.Demand = .unlimited, _ transform: @escaping @Sendable (Output) -> P
    ) -> AnyPublisher<P.Output, P.Failure> {
        setFailureType(to: P.Failure.self).flatten(maxPublishers, transform)
    }
}

/// One of the publishers that a ``Merger`` listens to. All but its inlet is guarded by the outlet's lock.
@usableFromInline
final class Tributary {
    @usableFromInline let inlet: Inlet
    /// Its index among those that run, or nil once it has ended.
    @usableFromInline @exclusivity(unchecked) var place: Int?
    /// Whether its last value waits for demand.
    @usableFromInline @exclusivity(unchecked) var isStalled = false

    @inlinable
    init(demand: Demand, place: Int) {
        inlet = Inlet(demand: demand)
        self.place = place
    }
}

@usableFromInline
final class Merger<Output, Failure: Error>: Cancellable {
    @usableFromInline let outlet: Outlet<Output, Failure>
    @usableFromInline let outer: Inlet
    /// Whether upstream must be told when there is room for another publisher.
    @usableFromInline let isLimited: Bool
    // The rest is guarded by the outlet's lock.
    @usableFromInline @exclusivity(unchecked) var running: [Tributary] = []
    /// The senders of the values that wait for demand, in the same order.
    @usableFromInline @exclusivity(unchecked) var stalled = Queue<Tributary>()
    @usableFromInline @exclusivity(unchecked) var isOuterFinished = false

    @inlinable
    init(outlet: Outlet<Output, Failure>, maxPublishers: Demand) {
        self.outlet = outlet
        outer = outlet.own(Inlet(demand: maxPublishers))
        isLimited = maxPublishers != .unlimited
    }

    @inlinable
    func add(_ publisher: some Publisher<Output, Failure>) {
        let tributary = outlet.flow.withLock { flow -> Tributary? in
            guard flow.isOpen else { return nil }
            let tributary = Tributary(demand: flow.prefetch, place: running.count)
            running.append(tributary)
            return tributary
        }
        guard let tributary else { return }
        tributary.inlet.connect(to: publisher) { value in
            self.send(value, from: tributary)
        } onCompletion: { completion in
            self.finish(tributary, completion)
        }
    }

    @inlinable
    func finishOuter(_ completion: Subscribers.Completion<Failure>) {
        outlet.update { flow in
            isOuterFinished = true
            if completion.isFailure || running.isEmpty { flow.finish(completion) }
        }
    }

    /// For each waiting value that is now demanded, asks its sender for another, or upstream for a new sender.
    @inlinable
    func resumeStalled() {
        while let (inlet, demand) = outlet.update(mayWait: false, takeStalled) {
            inlet.request(demand)
        }
    }

    @usableFromInline
    func cancel() {
        let tributaries = outlet.flow.withLock { _ in
            for tributary in running { tributary.place = nil }
            return exchange(&running, with: [])
        }
        for tributary in tributaries { tributary.inlet.cancel() }
    }

    @inlinable
    func takeStalled(_ flow: inout Flow<Output, Failure>) -> (Inlet, Demand)? {
        guard stalled.count > flow.surplus, let tributary = stalled.popFirst() else { return nil }
        guard tributary.place != nil else { return (outer, .max(1)) }
        tributary.isStalled = false
        return (tributary.inlet, flow.prefetch)
    }

    @inlinable
    func send(_ value: Output, from tributary: Tributary) {
        let more = outlet.update { flow -> Demand in
            flow.send(value)
            guard flow.surplus > 0 else { return flow.prefetch }
            stalled.append(tributary)
            tributary.isStalled = true
            return .none
        }
        tributary.inlet.request(more)
    }

    @inlinable
    func finish(_ tributary: Tributary, _ completion: Subscribers.Completion<Failure>) {
        let freesPlace = outlet.update { flow in
            guard let place = tributary.place.take(), let last = running.popLast() else { return false }
            if last !== tributary {
                running[place] = last
                last.place = place
            }
            if completion.isFailure || (isOuterFinished && running.isEmpty) { flow.finish(completion) }
            return !tributary.isStalled
        }
        if freesPlace, isLimited { outer.request(.max(1)) }
    }
}

extension Flow {
    /// What to ask of each of several upstreams, not knowing which will answer.
    @inlinable var prefetch: Demand { demand == .unlimited ? .unlimited : .max(1) }
}
