import HTTP

/// Where a long poll is in its server's stream: what the last reply gave, and the next request sends back.
package struct CursorPosition: Sendable {
    private let parameter: String
    /// Nil until a reply has given one.
    package private(set) var value: String?

    package init(parameter: String, value: String?) {
        self.parameter = parameter
        self.value = value
    }

    package func add(to request: inout HTTPRequest) {
        if let value { request.url = request.url.setting(query: [(parameter, value)]) }
    }

    /// A reply that gives no position leaves it as it was.
    package mutating func move(to next: String?) {
        if let next, !next.isEmpty { value = next }
    }

    /// Goes back to asking with no position.
    package mutating func forget() { value = nil }
}
