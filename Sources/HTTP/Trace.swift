/// A request or its outcome, as `try -v` may show it: all that is known or likely to be a secret is masked.
package enum Trace {
    package typealias Header = (name: String, value: String)

    case request(method: String, url: String, headers: [Header], bodyBytes: Int?)
    /// `bodyStart` is nil if it is not text, or is itself a secret. `failure` says why the body is not whole.
    case reply(status: Int, headers: [Header], bodyBytes: Int, bodyStart: String?, timings: Timings?, failure: String?)
    case failure(String)
}

/// As much of a reply as had come when its request failed. It is a class to keep every failure small.
package final class PartialReply: Equatable, Sendable {
    package let response: HTTPResponse

    init(_ response: HTTPResponse) { self.response = response }

    package static func == (a: PartialReply, b: PartialReply) -> Bool { a === b }
}
