import HTTP

/// The server's end of a stream in the rig.
final class ServedStream {
    var isOpen = true
    /// What the reader has had no room for.
    private(set) var unsent: ArraySlice<UInt8> = []

    private let body: BodyStream
    private let completion: HTTPClient.Completion

    init(_ body: BodyStream, completion: @escaping HTTPClient.Completion) {
        self.body = body
        self.completion = completion
    }

    func send(_ text: String) { send(Array(text.utf8)) }

    func send(_ bytes: [UInt8]) {
        unsent += bytes
        while isOpen, !unsent.isEmpty, body.offer(unsent.prefix(1000), whenEmpty: { [self] in send([]) }) {
            unsent = unsent.dropFirst(1000)
        }
    }

    func end() {
        guard isOpen else { return }
        isOpen = false
        completion(.success(HTTPResponse(status: 200)))
    }
}

extension HTTPResponse {
    static func stream(_ text: String = "") -> HTTPResponse {
        HTTPResponse(status: 200, headers: HTTPHeaders([("Content-Type", "text/event-stream")]), body: Array(text.utf8))
    }
}
