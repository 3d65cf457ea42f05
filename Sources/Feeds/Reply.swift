import Documents
import Timekeeping

/// A server's answer, whole and unpacked.
package struct Reply: Sendable {
    package var status: Int
    package var body: [UInt8]
    package var charset: String?
    package var receivedAt: Timestamp

    package init(status: Int, body: [UInt8], charset: String? = nil, receivedAt: Timestamp) {
        self.status = status
        self.body = body
        self.charset = charset
        self.receivedAt = receivedAt
    }

    var isSuccess: Bool { (200..<300).contains(status) }

    var isBlank: Bool { body.allSatisfy(\.isBlank) }

    /// The body of a good reply. The service's own error comes before the status, and that before a parse failure.
    func decoded<Body: ReplyBody>(errorMessage: (Body?) -> String?) throws(PollError) -> Body {
        let decoding = Result { () throws(PollError) -> Body in
            guard !isBlank else { throw PollError(.parse, "the reply is empty") }
            return try failingPoll(Body(decoding: self))
        }
        if let message = errorMessage(try? decoding.get()) {
            // A clipped message could end inside an echoed key, which would then escape masking.
            let quoted = message.utf8.count <= 1000 ? message.printable : "an error message too long to quote"
            throw PollError(.provider, quoted, status: status)
        }
        guard isSuccess else {
            let cause = explanation.map { ": \($0)" } ?? ""
            throw PollError(.http, "the server answered HTTP \(status)\(cause)", status: status)
        }
        return try decoding.get()
    }

    /// The short message in a JSON error body. A long one is passed over, since a clipped key would escape masking.
    private var explanation: String? {
        guard body.count <= 64 << 10, let document = try? JSON(decoding: self) else { return nil }
        let names = ["message", "error", "detail", "title", "reason", "description"]
        let texts = [document, document["error"]].flatMap { holder in names.compactMap { holder?[$0]?.string } }
        return texts.filter { $0.unicodeScalars.count <= 200 }.compactMap(\.printable.nonBlank).first
    }
}

/// A format that replies come in.
package protocol ReplyBody: Sendable {
    init(decoding reply: Reply) throws(DocumentError)
    /// What `require`, cursors and next-page paths address.
    var asJSON: JSON { get }
}

extension JSON: ReplyBody {
    package init(decoding reply: Reply) throws(DocumentError) {
        try self.init(parsing: reply.body, charset: reply.charset)
    }

    package var asJSON: JSON { self }
}

extension XMLElement: ReplyBody {
    package init(decoding reply: Reply) throws(DocumentError) {
        try self.init(parsing: reply.body, charset: reply.charset, tolerant: false)
    }

    package var asJSON: JSON { json }
}

/// The data that a reply gave.
package struct Reading: Sendable {
    package var data: JSON
    package var warnings: [String] = []
    var body: (any ReplyBody)?

    /// The decoded reply, for cursors and next-page paths.
    package var document: JSON? { body?.asJSON }
}

extension UInt8 {
    var isBlank: Bool { self == 0x20 || self == 0x0A || self == 0x0D || self == 0x09 }
}
