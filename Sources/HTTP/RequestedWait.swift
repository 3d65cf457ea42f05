extension HTTPResponse {
    private static let prefixes = ["X-RateLimit-", "X-Rate-Limit-", "RateLimit-"]
    /// A reset that is larger than this is a time, in seconds since 1970, and not a wait.
    private static let earliestTime = 1_000_000_000.0

    /// How long the server asks not to be called again, in any of the usual ways, up to `HTTPHeaders.longestWait`.
    /// `now` is seconds since 1970.
    package func requestedWait(now: Int64) -> Duration? {
        if status >= 400, let wait = headers.retryAfter(now: now) { return wait }
        guard headers.hasName(containing: "limit"), let seconds = secondsUntilLimitEnds(now: now), seconds > 0 else {
            return nil
        }
        return .seconds(min(seconds, Double(HTTPHeaders.longestWait.components.seconds)))
    }

    /// Nil unless the headers say that no call is left.
    private func secondsUntilLimitEnds(now: Int64) -> Double? {
        // The IETF's drafts: `RateLimit: "day";r=0;t=30`, and before that `limit=100, remaining=0, reset=30`.
        if let field = headers["RateLimit"] {
            let words = field.split { ",; ".contains($0) }
            if let spent = words.firstIndex(where: { $0 == "r=0" || $0 == "remaining=0" }) {
                let reset = words[spent...].first { $0.hasPrefix("t=") || $0.hasPrefix("reset=") }
                return reset?.split(separator: "=").last.flatMap { Double($0) }
            }
        }
        for prefix in Self.prefixes {
            let remaining = headers[prefix + "Remaining"].flatMap { Double($0) }
            // Some servers give only the reset, and let the status say that nothing is left.
            let isSpent = remaining.map { $0 < 1 } ?? (status == 429)
            guard isSpent else { continue }
            if let wait = headers[prefix + "Reset-After"] ?? headers[prefix + "Reset-In"] { return Double(wait) }
            if let reset = headers[prefix + "Reset"] { return seconds(untilReset: reset, now: now) }
        }
        return nil
    }

    /// A reset is a date, a wait in seconds, or a time in seconds or milliseconds since 1970.
    private func seconds(untilReset text: String, now: Int64) -> Double? {
        guard let number = Double(text) else {
            return headers.time(until: text, now: now).map { Double($0.components.seconds) }
        }
        if number < Self.earliestTime { return number }
        let time = number < Self.earliestTime * 1000 ? number : number / 1000
        return time - Double(headers.sentAt(now: now))
    }
}
