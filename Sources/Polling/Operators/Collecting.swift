extension Publisher {
    /// Folds all values into one, and sends that when upstream finishes.
    public func reduce<T>(
        _ initialResult: T, _ nextPartialResult: @escaping (T, Output) -> T
    ) -> some Publisher<T, Failure> {
        fold(into: initialResult) { $0 = nextPartialResult($0, $1) }
    }

    /// Sends all values as one array when upstream finishes.
    public func collect() -> some Publisher<[Output], Failure> {
        fold(into: [Output]()) { $0.append($1) }
    }

    /// Sends the values in arrays of `count`, and what is left over when upstream finishes.
    public func collect(_ count: Int) -> some Publisher<[Output], Failure> {
        let size = Swift.max(count, 1)
        return OutletPublisher<[Output], Failure> { outlet in
            var batch: [Output] = []
            let inlet = outlet.own(Inlet<Output, Failure>())
            outlet.onDemand { inlet.request($0 * size) }
            inlet.connect(to: self) { value in
                batch.append(value)
                if batch.count == size { outlet.send(exchange(&batch, with: [])) }
            } onCompletion: { completion in
                if case .finished = completion, !batch.isEmpty { outlet.send(batch) }
                outlet.finish(completion)
            }
        }
    }

    private func fold<T>(into initial: T, _ add: @escaping (inout T, Output) -> Void) -> OutletPublisher<T, Failure> {
        OutletPublisher { outlet in
            var result = initial
            let inlet = outlet.own(Inlet<Output, Failure>())
            outlet.onDemand { _ in inlet.request(.unlimited) }
            inlet.connect(to: self) { value in
                add(&result, value)
            } onCompletion: { completion in
                if case .finished = completion { outlet.send(result) }
                outlet.finish(completion)
            }
        }
    }
}
