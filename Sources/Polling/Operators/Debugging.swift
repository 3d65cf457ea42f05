extension Publisher {
    /// The `print` operator: see ``NamesakeOperators``.
    func printSignals(
        of type: Any.Type, prefix: String, to stream: (any TextOutputStream)?
    ) -> AnyPublisher<Output, Failure> {
        let stream = Handover(value: stream)
        @Sendable func write(_ text: String) {
            let line = prefix.isEmpty ? text : "\(prefix): \(text)"
            guard var stream = stream.value else { return print(line) }
            stream.write(line + "\n")
        }
        let name = String("\(type)".prefix { $0 != "<" })
        return handleEvents { _ in
            write("receive subscription: (\(name))")
        } receiveOutput: { value in
            write("receive value: (\(value))")
        } receiveCompletion: { completion in
            guard case .failure(let error) = completion else { return write("receive finished") }
            write("receive error: (\(error))")
        } receiveCancel: {
            write("receive cancel")
        } receiveRequest: { demand in
            write(demand.max.map { "request max: (\($0))" } ?? "request unlimited")
        }
    }

    /// Ends the program if upstream fails. It is for failures that only a mistake in the program could cause.
    public func assertNoFailure(
        _ prefix: String = "", file: StaticString = #file, line: UInt = #line
    ) -> AnyPublisher<Output, Never> {
        mapError { error -> Never in
            fatalError(prefix.isEmpty ? "\(error)" : "\(prefix): \(error)", file: file, line: line)
        }
    }
}
