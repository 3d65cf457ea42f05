import HTTP

extension LongPollingPublisher {
    /// A position that each reply gives, and the next request sends back as a query parameter.
    ///
    /// A reply that gives none leaves the position as it was.
    public struct Cursor: Sendable {
        let parameter: String
        let initial: String?
        let next: @Sendable (Output?, HTTPHeaders) -> String?

        /// Takes the position from a header of the reply, like Consul's `X-Consul-Index`.
        public static func header(_ name: String, parameter: String, initial: String? = nil) -> Cursor {
            Cursor(parameter: parameter, initial: initial) { _, headers in headers[name] }
        }

        /// Takes the position from the decoded reply, like CouchDB's `last_seq`.
        @preconcurrency
        public static func body(
            parameter: String, initial: String? = nil, _ position: @escaping @Sendable (Output) -> String?
        ) -> Cursor {
            Cursor(parameter: parameter, initial: initial) { value, _ in value.flatMap(position) }
        }
    }
}
