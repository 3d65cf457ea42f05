import HTTP

/// Notices a server that answers conditional requests with an error, so that its feed can go on without them.
struct ValidatorTrial {
    /// These blame the request, so the same poll asks again without validators.
    private static let statusesOfBadRequests = [400, 406, 412, 416, 431]
    private static let errorsBeforeDoubt = 2

    /// In a row, among the requests that had validators.
    private var errors = 0
    private var plainPollsLeft = 0
    /// For how many polls validators are left out once they are known to be the cause. It grows each time.
    private var longPause = 100

    var allowsValidators: Bool { plainPollsLeft == 0 }

    /// Returns whether to ask again at once, without validators.
    mutating func judge(_ response: HTTPResponse, hadValidators: Bool) -> Bool {
        let isAccepted = response.isSuccess || response.status == 304
        guard hadValidators else {
            if isAccepted && plainPollsLeft > 0 { plainPollsLeft -= 1 }
            return false
        }
        if isAccepted { errors = 0 }
        if isAccepted || response.status == 429 { return false }
        errors += 1
        // An outage looks the same at first. So they are left out until one poll has succeeded, and only if the error
        // then comes back are they left out for long.
        if errors == Self.errorsBeforeDoubt { plainPollsLeft = 1 }
        if errors > Self.errorsBeforeDoubt {
            plainPollsLeft = longPause
            longPause = min(longPause * 10, 100_000)
        }
        return Self.statusesOfBadRequests.contains(response.status)
    }
}
