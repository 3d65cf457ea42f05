// The names that Combine has for merging, zipping and combining a fixed number of publishers.

extension Publishers {
    /// The values of two publishers, as they come.
    public struct Merge<A: Publisher, B: Publisher>: Publisher
    where A.Failure == B.Failure, A.Output == B.Output {
        public typealias Output = A.Output
        public typealias Failure = A.Failure

        private let whole: AnyPublisher<Output, Failure>

        /// Combines these publishers.
        public init(_ a: A, _ b: B) {
            whole = a.merge(with: b)
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            whole.receive(subscriber: subscriber)
        }
    }

    /// The values of three publishers, as they come.
    public struct Merge3<A: Publisher, B: Publisher, C: Publisher>: Publisher
    where A.Failure == B.Failure, A.Output == B.Output, A.Failure == C.Failure, A.Output == C.Output {
        public typealias Output = A.Output
        public typealias Failure = A.Failure

        private let whole: AnyPublisher<Output, Failure>

        /// Combines these publishers.
        public init(_ a: A, _ b: B, _ c: C) {
            whole = a.merge(with: b, c)
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            whole.receive(subscriber: subscriber)
        }
    }

    /// The values of four publishers, as they come.
    public struct Merge4<A: Publisher, B: Publisher, C: Publisher, D: Publisher>: Publisher
    where
        A.Failure == B.Failure, A.Output == B.Output, A.Failure == C.Failure, A.Output == C.Output,
        A.Failure == D.Failure, A.Output == D.Output
    {
        public typealias Output = A.Output
        public typealias Failure = A.Failure

        private let whole: AnyPublisher<Output, Failure>

        /// Combines these publishers.
        public init(_ a: A, _ b: B, _ c: C, _ d: D) {
            whole = a.merge(with: b, c, d)
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            whole.receive(subscriber: subscriber)
        }
    }

    /// The values of three publishers, taken together in order.
    public struct Zip3<A: Publisher, B: Publisher, C: Publisher>: Publisher
    where A.Failure == B.Failure, A.Failure == C.Failure {
        public typealias Output = (A.Output, B.Output, C.Output)
        public typealias Failure = A.Failure

        private let whole: AnyPublisher<Output, Failure>

        /// Combines these publishers.
        public init(_ a: A, _ b: B, _ c: C) {
            whole = a.zip(b, c)
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            whole.receive(subscriber: subscriber)
        }
    }

    /// The values of four publishers, taken together in order.
    public struct Zip4<A: Publisher, B: Publisher, C: Publisher, D: Publisher>: Publisher
    where A.Failure == B.Failure, A.Failure == C.Failure, A.Failure == D.Failure {
        public typealias Output = (A.Output, B.Output, C.Output, D.Output)
        public typealias Failure = A.Failure

        private let whole: AnyPublisher<Output, Failure>

        /// Combines these publishers.
        public init(_ a: A, _ b: B, _ c: C, _ d: D) {
            whole = a.zip(b, c, d)
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            whole.receive(subscriber: subscriber)
        }
    }

    /// The newest values of three publishers.
    public struct CombineLatest3<A: Publisher, B: Publisher, C: Publisher>: Publisher
    where A.Failure == B.Failure, A.Failure == C.Failure {
        public typealias Output = (A.Output, B.Output, C.Output)
        public typealias Failure = A.Failure

        private let whole: AnyPublisher<Output, Failure>

        /// Combines these publishers.
        public init(_ a: A, _ b: B, _ c: C) {
            whole = a.combineLatest(b, c)
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            whole.receive(subscriber: subscriber)
        }
    }

    /// The newest values of four publishers.
    public struct CombineLatest4<A: Publisher, B: Publisher, C: Publisher, D: Publisher>: Publisher
    where A.Failure == B.Failure, A.Failure == C.Failure, A.Failure == D.Failure {
        public typealias Output = (A.Output, B.Output, C.Output, D.Output)
        public typealias Failure = A.Failure

        private let whole: AnyPublisher<Output, Failure>

        /// Combines these publishers.
        public init(_ a: A, _ b: B, _ c: C, _ d: D) {
            whole = a.combineLatest(b, c, d)
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            whole.receive(subscriber: subscriber)
        }
    }
}

extension Publishers.Merge: Sendable where A.Output: Sendable {}
extension Publishers.Merge3: Sendable where A.Output: Sendable {}
extension Publishers.Merge4: Sendable where A.Output: Sendable {}
extension Publishers.Zip3: Sendable where A.Output: Sendable, B.Output: Sendable, C.Output: Sendable {}
extension Publishers.Zip4: Sendable
where A.Output: Sendable, B.Output: Sendable, C.Output: Sendable, D.Output: Sendable {}
extension Publishers.CombineLatest3: Sendable where A.Output: Sendable, B.Output: Sendable, C.Output: Sendable {}
extension Publishers.CombineLatest4: Sendable
where A.Output: Sendable, B.Output: Sendable, C.Output: Sendable, D.Output: Sendable {}
