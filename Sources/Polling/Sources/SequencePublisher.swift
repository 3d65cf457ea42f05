extension Publishers {
    /// Sends the elements of a sequence, which may be endless, as they are demanded.
    ///
    /// It reads one element ahead, so that it can finish along with the last.
    public struct Sequence<Elements: Swift.Sequence, Failure: Error>: Publisher {
        public typealias Output = Elements.Element

        /// The elements.
        public let sequence: Elements

        /// Publishes `sequence`.
        @inlinable
        public init(sequence: Elements) {
            self.sequence = sequence
        }

        @inlinable
        public func receive<S: Subscriber>(subscriber: S) where S.Input == Output, S.Failure == Failure {
            let outlet = Outlet(to: AnySubscriber(subscriber))
            var iterator = sequence.makeIterator()
            guard var upcoming = iterator.next() else { return outlet.finish(.finished) }
            outlet.pull {
                let element = upcoming
                let following = iterator.next()
                if let following { upcoming = following }
                outlet.update {
                    $0.send(element)
                    if following == nil { $0.finish(.finished) }
                }
            }
        }
    }
}

extension Sequence {
    /// Publishes the elements, and finishes.
    @inlinable public var publisher: Publishers.Sequence<Self, Never> { Publishers.Sequence(sequence: self) }
}
