/// A publisher that sends nothing until it is told to connect, so that several subscribers can attach first.
public protocol ConnectablePublisher<Output, Failure>: Publisher {
    /// Starts it, until the result is cancelled. Most also stop when that is released.
    func connect() -> any Cancellable
}

extension Publisher {
    /// Passes values to all subscribers through `subject`, once it is connected.
    public func multicast<S: Subject<Output, Failure>>(subject: S) -> Publishers.Multicast<Self, S> {
        Publishers.Multicast(upstream: self, subject: subject)
    }

    /// The same, through the subject that `createSubject` makes now.
    public func multicast<S: Subject<Output, Failure>>(_ createSubject: () -> S) -> Publishers.Multicast<Self, S> {
        multicast(subject: createSubject())
    }

    /// Passes values to all subscribers, once it is connected.
    public func makeConnectable() -> Publishers.MakeConnectable<Self> {
        multicast(subject: PassthroughSubject())
    }
}

extension ConnectablePublisher {
    /// Connects when the first subscriber comes, and cancels that when the last one leaves.
    public func autoconnect() -> Publishers.Autoconnect<Self> {
        Publishers.Autoconnect(upstream: self)
    }
}

extension Publishers {
    /// What `makeConnectable()` returns.
    public typealias MakeConnectable<Upstream: Publisher> = Multicast<
        Upstream, PassthroughSubject<Upstream.Output, Upstream.Failure>
    >

    /// One subscription to upstream, whose values go to a subject. Upstream runs at its own pace.
    public final class Multicast<Upstream: Publisher, SubjectType: Subject>: ConnectablePublisher
    where Upstream.Output == SubjectType.Output, Upstream.Failure == SubjectType.Failure {
        public typealias Output = Upstream.Output
        public typealias Failure = Upstream.Failure

        /// Where the values come from.
        public let upstream: Upstream
        private let subject: SubjectType
        private let connection = Locked<Inlet?>(nil)

        init(upstream: Upstream, subject: SubjectType) {
            self.upstream = upstream
            self.subject = subject
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            subject.receive(subscriber: subscriber)
        }

        /// Subscribes to upstream. If it is connected already, the result is another way to end that connection.
        public func connect() -> any Cancellable {
            let (inlet, isNew) = connection.withLock { connection in
                if let connection, !connection.hasEnded.load(ordering: .relaxed) { return (connection, false) }
                let inlet = Inlet(demand: .unlimited)
                connection = inlet
                return (inlet, true)
            }
            if isNew { inlet.connect(to: upstream, onValue: subject.send(_:), onCompletion: subject.send(completion:)) }
            return AnyCancellable(inlet)
        }
    }

    /// Keeps a connectable publisher connected for as long as it has subscribers.
    public final class Autoconnect<Upstream: ConnectablePublisher>: Publisher {
        public typealias Output = Upstream.Output
        public typealias Failure = Upstream.Failure

        /// The publisher that it connects.
        public let upstream: Upstream
        private let state = Locked(AutoconnectState())

        /// Connects `upstream` as subscribers come.
        public init(upstream: Upstream) {
            self.upstream = upstream
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            let outlet = Outlet(to: AnySubscriber(subscriber))
            state.withLock { $0.subscriberCount += 1 }
            outlet.own(AnyCancellable { [self] in update { $0.subscriberCount -= 1 } })
            outlet.forwardingInlet().connect(to: upstream, onValue: outlet.send, onCompletion: outlet.finish)
            update { _ in }
        }

        /// One thread at a time connects or cancels, and takes up what changes meanwhile. Otherwise a new subscriber
        /// could join the very connection that is about to be cancelled.
        private func update(_ change: (inout AutoconnectState) -> Void) {
            var step = state.withLock {
                change(&$0)
                return $0.isBusy ? nil : $0.nextStep()
            }
            while let current = step.take() {
                var connection: (any Cancellable)?
                switch current {
                case .connect: connection = upstream.connect()
                case .cancel(let old): old.cancel()
                }
                step = state.withLock {
                    $0.connection = connection
                    return $0.nextStep()
                }
            }
        }
    }
}

private struct AutoconnectState {
    enum Step {
        case connect
        case cancel(any Cancellable)
    }

    var subscriberCount = 0
    var connection: (any Cancellable)?
    var isBusy = false

    mutating func nextStep() -> Step? {
        let step = subscriberCount == 0 ? connection.take().map(Step.cancel) : connection == nil ? .connect : nil
        isBusy = step != nil
        return step
    }
}

// Unchecked: their own state is behind locks.
extension Publishers.Multicast: @unchecked Sendable where Upstream: Sendable, SubjectType: Sendable {}
extension Publishers.Autoconnect: @unchecked Sendable where Upstream: Sendable {}
