extension Publisher {
    /// Writes a line for each signal that passes, in either direction, to `stream` or else to standard output.
    @_disfavoredOverload
    public func print(_ prefix: String = "", to stream: (any TextOutputStream)? = nil) -> AnyPublisher<Output, Failure>
    {
        let stream = Handover(value: stream)
        @Sendable func write(_ text: String) {
            let line = prefix.isEmpty ? text : "\(prefix): \(text)"
            guard var stream = stream.value else { return Swift.print(line) }
            stream.write(line + "\n")
        }
        let name = String("\(Self.self)".prefix { $0 != "<" })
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
