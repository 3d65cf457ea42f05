extension Publishers {
    /// Sends the elements of a sequence, which may be endless, as they are demanded.
    ///
    /// It reads ahead, so that it can finish along with the last.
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
            guard let reader = Lookahead(sequence.makeIterator()) else { return outlet.finish(.finished) }
            outlet.pull { _ in
                var isWanted = true
                while isWanted {
                    let (element, isLast) = reader.advance()
                    isWanted = outlet.update {
                        $0.send(element)
                        if isLast { $0.finish(.finished) }
                        return $0.isOpen && $0.hasRoom
                    }
                }
            }
        }
    }
}

extension Publishers.Sequence: Sendable where Elements: Sendable {}

/// An iterator that knows when it is at its last element. The outlet never pulls twice at once, so access goes unchecked.
@usableFromInline
final class Lookahead<Base: IteratorProtocol> {
    @usableFromInline @exclusivity(unchecked) var base: Base
    @usableFromInline @exclusivity(unchecked) var upcoming: Base.Element

    @inlinable
    init?(_ iterator: Base) {
        var iterator = iterator
        guard let first = iterator.next() else { return nil }
        base = iterator
        upcoming = first
    }

    @inlinable
    func advance() -> (element: Base.Element, isLast: Bool) {
        guard let following = base.next() else { return (upcoming, true) }
        return (exchange(&upcoming, with: following), false)
    }
}

extension Sequence {
    /// Publishes the elements, and finishes.
    @inlinable public var publisher: Publishers.Sequence<Self, Never> { Publishers.Sequence(sequence: self) }
}
