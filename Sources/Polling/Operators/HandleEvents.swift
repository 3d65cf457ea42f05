extension Publisher {
    /// Calls a closure for each signal that passes, in either direction, just before passing it on.
    @preconcurrency
    public func handleEvents(
        receiveSubscription: (@isolated(any) @Sendable (any Subscription) -> Void)? = nil,
        receiveOutput: (@isolated(any) @Sendable (Output) -> Void)? = nil,
        receiveCompletion: (@isolated(any) @Sendable (Subscribers.Completion<Failure>) -> Void)? = nil,
        receiveCancel: (@isolated(any) @Sendable () -> Void)? = nil,
        receiveRequest: (@isolated(any) @Sendable (Subscribers.Demand) -> Void)? = nil
    ) -> AnyPublisher<Output, Failure> {
        // Without `@isolated(any)`, one `@MainActor` function among plain closures would be an error.
        HandleEvents(
            upstream: self, onSubscription: receiveSubscription.map(withoutIsolation),
            onOutput: receiveOutput.map(withoutIsolation), onCompletion: receiveCompletion.map(withoutIsolation),
            onCancel: receiveCancel.map(withoutIsolation), onRequest: receiveRequest.map(withoutIsolation)
        ).eraseToAnyPublisher()
    }
}

struct HandleEvents<Upstream: Publisher>: Publisher {
    typealias Output = Upstream.Output
    typealias Failure = Upstream.Failure

    let upstream: Upstream
    let onSubscription: ((any Subscription) -> Void)?
    let onOutput: ((Output) -> Void)?
    let onCompletion: ((Subscribers.Completion<Failure>) -> Void)?
    let onCancel: (() -> Void)?
    let onRequest: ((Demand) -> Void)?

    func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
        upstream.receive(subscriber: Stage(handlers: self, downstream: subscriber))
    }

    private final class Stage<Downstream: Subscriber<Output, Failure>>: Subscriber {
        private let handlers: HandleEvents
        private let downstream: Downstream
        private var tap: Tap?

        init(handlers: HandleEvents, downstream: Downstream) {
            self.handlers = handlers
            self.downstream = downstream
        }

        func receive(subscription: any Subscription) {
            let tap = Tap(subscription, onRequest: handlers.onRequest, onCancel: handlers.onCancel)
            self.tap = tap
            handlers.onSubscription?(tap)
            downstream.receive(subscription: tap)
        }

        func receive(_ input: Upstream.Output) -> Demand {
            handlers.onOutput?(input)
            let more = downstream.receive(input)
            if more > .none { handlers.onRequest?(more) }
            return more
        }

        func receive(completion: Subscribers.Completion<Upstream.Failure>) {
            guard tap.take()?.close() == true else { return }
            handlers.onCompletion?(completion)
            downstream.receive(completion: completion)
        }
    }
}
