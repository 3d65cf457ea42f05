extension Publisher {
    /// Turns each value into a publisher, and passes on the values of all of those as they come.
    ///
    /// Each is asked for one value ahead of demand. It finishes when upstream and all of them have, and the first
    /// failure cancels the rest.
    ///
    /// - Parameter maxPublishers: How many may run at once. One keeps its place until its values have been demanded.
    /// - Parameter transform: Makes the publisher for a value.
    public func flatMap<P: Publisher>(
        maxPublishers: Subscribers.Demand = .unlimited, _ transform: @escaping (Output) -> P
    ) -> some Publisher<P.Output, Failure> where P.Failure == Failure {
        flatten(maxPublishers, transform)
    }

    /// The same, for inner publishers that cannot fail.
    @_disfavoredOverload
    public func flatMap<P: Publisher>(
        maxPublishers: Subscribers.Demand = .unlimited, _ transform: @escaping (Output) -> P
    ) -> some Publisher<P.Output, Failure> where P.Failure == Never {
        flatten(maxPublishers) { transform($0).setFailureType(to: Failure.self) }
    }

    fileprivate func flatten<P: Publisher>(
        _ maxPublishers: Demand, _ transform: @escaping (Output) -> P
    ) -> OutletPublisher<P.Output, Failure> where P.Failure == Failure {
        OutletPublisher { outlet in
            let outer = outlet.own(Inlet<Output, Failure>(demand: maxPublishers))
            let merger = outlet.own(Merger(outlet: outlet, outer: outer))
            outlet.onDemand { _ in merger.resumeStalled() }
            outer.connect(to: self, onValue: { merger.add(transform($0)) }, onCompletion: merger.finishOuter)
        }
    }
}

extension Publisher where Failure == Never {
    /// The same, for an upstream that cannot fail.
    @_disfavoredOverload
    public func flatMap<P: Publisher>(
        maxPublishers: Subscribers.Demand = .unlimited, _ transform: @escaping (Output) -> P
    ) -> some Publisher<P.Output, P.Failure> {
        setFailureType(to: P.Failure.self).flatten(maxPublishers, transform)
    }
}

private final class Merger<Output, Failure: Error>: Cancellable {
    private typealias Inner = Inlet<Output, Failure>

    private let outlet: Outlet<Output, Failure>
    private let outer: any Subscription
    // The rest is guarded by the outlet's lock.
    private var running: [ObjectIdentifier: (inlet: Inner, isStalled: Bool)] = [:]
    /// The senders of the values that wait for demand, in the same order.
    private var stalled = Queue<Inner>()
    private var isOuterFinished = false

    init(outlet: Outlet<Output, Failure>, outer: any Subscription) {
        self.outlet = outlet
        self.outer = outer
    }

    func add(_ publisher: some Publisher<Output, Failure>) {
        let inlet = Inner()
        let demand = outlet.update { flow -> Demand? in
            guard flow.isOpen else { return nil }
            running[ObjectIdentifier(inlet)] = (inlet, false)
            return flow.prefetch
        }
        guard let demand else { return }
        inlet.request(demand)
        inlet.connect(to: publisher, onValue: { self.send($0, from: inlet) }, onCompletion: { self.finish(inlet, $0) })
    }

    func finishOuter(_ completion: Subscribers.Completion<Failure>) {
        outlet.update { flow in
            isOuterFinished = true
            if completion.isFailure || running.isEmpty { flow.finish(completion) }
        }
    }

    /// For each waiting value that is now demanded, asks its sender for another, or upstream for a new sender.
    func resumeStalled() {
        while let (subscription, demand) = outlet.update(takeStalled) {
            subscription.request(demand)
        }
    }

    func cancel() {
        for (inlet, _) in outlet.update({ _ in exchange(&running, with: [:]) }).values { inlet.cancel() }
    }

    private func takeStalled(_ flow: inout Flow<Output, Failure>) -> (any Subscription, Demand)? {
        guard stalled.count > flow.surplus, let inlet = stalled.popFirst() else { return nil }
        guard running[ObjectIdentifier(inlet)] != nil else { return (outer, .max(1)) }
        running[ObjectIdentifier(inlet)]?.isStalled = false
        return (inlet, flow.prefetch)
    }

    private func send(_ value: Output, from inlet: Inner) {
        let more = outlet.update { flow -> Demand in
            flow.send(value)
            guard flow.surplus > 0 else { return flow.prefetch }
            stalled.append(inlet)
            running[ObjectIdentifier(inlet)]?.isStalled = true
            return .none
        }
        inlet.request(more)
    }

    private func finish(_ inlet: Inner, _ completion: Subscribers.Completion<Failure>) {
        let freesPlace = outlet.update { flow in
            let isStalled = running.removeValue(forKey: ObjectIdentifier(inlet))?.isStalled
            if completion.isFailure || (isOuterFinished && running.isEmpty) { flow.finish(completion) }
            return isStalled == false
        }
        if freesPlace { outer.request(.max(1)) }
    }
}

extension Flow {
    /// What to ask of each of several upstreams, not knowing which will answer.
    fileprivate var prefetch: Demand { demand == .unlimited ? .unlimited : .max(1) }
}
