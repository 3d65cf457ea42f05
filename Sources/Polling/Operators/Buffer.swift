extension Publishers {
    /// How a buffer asks upstream for values.
    public enum PrefetchStrategy: Sendable {
        /// Asks for only as many as fit, so that it never overflows.
        case keepFull
        /// Asks for all that there are.
        case byRequest
    }

    /// What a full buffer does with one more value.
    public enum BufferingStrategy<Failure: Error> {
        /// Drops that value.
        case dropNewest
        /// Drops the value that has waited longest.
        case dropOldest
        /// Cancels upstream, and fails with this error.
        @preconcurrency case customError(@Sendable () -> Failure)
    }
}

extension Publisher {
    /// Holds up to `size` values until they are demanded. Finishing waits for them, and a failure does not.
    public func buffer(
        size: Int, prefetch: Publishers.PrefetchStrategy, whenFull: Publishers.BufferingStrategy<Failure>
    ) -> AnyPublisher<Output, Failure> {
        .withOutlet { outlet in
            let inlet = outlet.forwardingInlet(prefetch: prefetch == .keepFull ? .max(size) : .unlimited)
            inlet.connect(to: self) { value in
                let (isFull, _) = outlet.update { flow -> (Bool, Output?) in
                    guard !flow.hasRoom, flow.surplus >= size else {
                        flow.send(value)
                        return (false, nil)
                    }
                    guard case .dropOldest = whenFull, size > 0 else { return (true, nil) }
                    return (true, flow.sendReplacingSurplus(value))
                }
                if isFull, case .customError(let makeError) = whenFull { outlet.finish(.failure(makeError())) }
            } onCompletion: { completion in
                outlet.finish(completion)
            }
        }
    }
}
