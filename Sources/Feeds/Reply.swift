import Documents
import Timekeeping

/// A server's answer, whole and unpacked.
package struct Reply: Sendable {
    /// What came of the request to an endpoint's `secondURL`.
    package indirect enum Second: Sendable {
        case reply(Reply)
        case failure(PollError)
    }

    package var status: Int
    package var body: [UInt8]
    package var charset: String?
    package var receivedAt: Timestamp
    package var second: Second?
    /// Where it came from, for a page's relative links.
    package var address: ReplyAddress?
    /// Whether no bytes at all can be the answer, as from a command. From a server, they are a fault.
    package var mayBeEmpty = false
    /// The feed's own `charset`, which overrides what the reply claims.
    var charsetOverride: String?
    var csvHints = CSVHints()
    /// How to read it.
    var edition = Edition.latest
    /// For a chart, how its items fared before this reply.
    var chartRuns: ChartRuns?

    package init(status: Int = 200, body: [UInt8], charset: String? = nil, receivedAt: Timestamp) {
        self.status = status
        self.body = body
        self.charset = charset
        self.receivedAt = receivedAt
    }

    package var isSuccess: Bool { (200..<300).contains(status) }

    /// Tells whether two good replies are the same. An error reply has none, so it is never taken for a repeat.
    package var bodyDigest: Digest? {
        guard isSuccess else { return nil }
        switch second {
        case nil: return Digest(of: body)
        case .reply(let reply): return Digest(of: body + "\(reply.status)".utf8 + reply.body)
        case .failure(let error): return Digest(of: body + error.message.utf8)
        }
    }

    var isBlank: Bool { body.allSatisfy(\.isBlank) }

    /// The body of a good reply. The service's own error comes before the status, and that before a parse failure.
    func decoded<Body: ReplyBody>(errorMessage: (Body?) -> String?) throws(PollError) -> Mended<Body> {
        let decoding = Result { () throws(PollError) -> Mended<Body> in
            guard isBlank else { return try failingPoll(Body.read(self)) }
            guard mayBeEmpty, let blank = Body.blank else { throw PollError(.parse, "the reply is empty") }
            return Mended(document: blank)
        }
        if let message = errorMessage(try? decoding.get().document) {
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
        guard body.count <= 64 << 10, let document = try? JSON.read(self).document else { return nil }
        let names = ["message", "error", "detail", "title", "reason", "description"]
        let texts = [document, document["error"]].flatMap { holder in names.compactMap { holder?[$0]?.string } }
        return texts.filter { $0.unicodeScalars.count <= 200 }.compactMap(\.printable.nonBlank).first
    }
}

/// A format that replies come in.
package protocol ReplyBody: Sendable {
    static func read(_ reply: Reply) throws(DocumentError) -> Mended<Self>
    /// What `require`, cursors and next-page paths address.
    var asJSON: JSON { get }
    /// What no bytes at all stand for, if that is a document in this format.
    static var blank: Self? { get }
    func growthLimit(of reply: Reply) -> GrowthLimit
}

extension ReplyBody {
    package static var blank: Self? { nil }
    package func growthLimit(of reply: Reply) -> GrowthLimit { reply.growthLimit }
}

extension JSON: ReplyBody {
    package static func read(_ reply: Reply) throws(DocumentError) -> Mended<JSON> {
        try read(reply.body, charset: reply.charset, override: reply.charsetOverride)
    }

    package var asJSON: JSON { self }
}

extension XMLElement: ReplyBody {
    package static func read(_ reply: Reply) throws(DocumentError) -> Mended<XMLElement> {
        try read(reply.body, charset: reply.charset, override: reply.charsetOverride)
    }

    package var asJSON: JSON { json }
}

extension NewsDocument: ReplyBody {
    package static func read(_ reply: Reply) throws(DocumentError) -> Mended<NewsDocument> {
        try read(reply.body, charset: reply.charset, override: reply.charsetOverride)
    }

    package var asJSON: JSON {
        switch self {
        case .xml(let root): root.json
        case .json(let document): document
        }
    }
}

/// The data that a reply gave.
package struct Reading: Sendable {
    package static let emptyList = Reading(data: [])

    package var data: JSON
    package var warnings: [String] = []
    var body: (any ReplyBody)?
    /// Set if its values use `past`, and so may have to be worked out again.
    var beforeValues: (data: JSON, warnings: [String])?
    /// The reply that it was read from, or each page.
    package internal(set) var replies: [Reply] = []
    /// For a chart, all of it, whatever part is in `data`.
    var chartPlaces: [ChartRuns.Place] = []

    /// The decoded reply, for cursors and next-page paths.
    package var document: JSON? { body?.asJSON }
}

extension UInt8 {
    var isBlank: Bool { self == 0x20 || self == 0x0A || self == 0x0D || self == 0x09 }
}
