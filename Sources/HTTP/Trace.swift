/// A request or its outcome, as `try -v` may show it: all that is known or likely to be a secret is masked.
package enum Trace {
    package typealias Header = (name: String, value: String)

    case request(method: String, url: String, headers: [Header], bodyBytes: Int?)
    /// `bodyStart` is nil if it is not text, or is itself a secret.
    case reply(status: Int, headers: [Header], bodyBytes: Int, bodyStart: String?, timings: Timings?)
    case failure(String)
}
