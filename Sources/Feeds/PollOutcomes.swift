import Documents

extension Reply {
    /// Tells whether two good replies are the same. An error reply has none, so it is never taken for a repeat.
    package var bodyDigest: Digest? { isSuccess ? Digest(of: body) : nil }
}

extension PollError {
    /// Whether the service understood the request and said no, so that it would say the same again soon.
    package var isRefusal: Bool {
        if kind == .provider { return true }
        guard let status else { return false }
        return (400..<500).contains(status)
    }
}
