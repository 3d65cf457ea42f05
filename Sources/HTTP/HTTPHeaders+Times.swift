import CCurl
import FoundationEssentials

/// The headers that hold times. `now` is seconds since 1970, and counts only for a reply that has no `Date`.
extension HTTPHeaders {
    /// No server is obeyed for longer, in case it has made a mistake.
    package static let longestWait = Duration.seconds(24 * 3600)

    /// `Retry-After`, in either form, up to `longestWait`.
    package func retryAfter(now: Int64) -> Duration? {
        guard let text = self["Retry-After"] else { return nil }
        guard let wait = Self.seconds(text) ?? time(until: text, now: now) else { return nil }
        return min(wait, Self.longestWait)
    }

    /// How long until a date in one of the reply's headers. It is measured from the reply's own `Date`, since the
    /// server's clock and ours may differ.
    package func time(until date: String, now: Int64) -> Duration? {
        guard let moment = Self.moment(date) else { return nil }
        return .seconds(moment - sentAt(now: now))
    }

    /// When the server made the reply.
    package func sentAt(now: Int64) -> Int64 { self["Date"].flatMap(Self.moment) ?? now }

    /// A count of seconds, which is digits and nothing else.
    package static func seconds(_ text: String) -> Duration? {
        guard !text.isEmpty, text.allSatisfy({ $0.isASCII && $0.isNumber }) else { return nil }
        return .seconds(Int32(text) ?? .max)
    }

    /// A date as seconds since 1970. HTTP has three forms of date, and some services send ISO 8601 instead.
    package static func moment(_ date: String) -> Int64? {
        let seconds = curl_getdate(date, nil)
        if seconds != -1 { return Int64(seconds) }
        guard let parsed = try? Date(date, strategy: .iso8601) else { return nil }
        return Int64(exactly: parsed.timeIntervalSince1970.rounded())
    }
}
