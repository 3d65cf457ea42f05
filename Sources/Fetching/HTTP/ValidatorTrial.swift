import HTTP

/// Notices a server that answers conditional requests with an error, so that its feed can go on without them.
///
/// An outage looks the same at first. So validators are left out until one poll has succeeded, and only if they are
/// then refused again are they left out for long.
struct ValidatorTrial {
    private static let refusalsBeforeDoubt = 2
    private static let longPause = 100

    /// In a row, among the requests that had validators.
    private var refusals = 0
    private var plainPollsLeft = 0

    var allowsValidators: Bool { plainPollsLeft == 0 }

    mutating func record(_ response: HTTPResponse, hadValidators: Bool) {
        let isAccepted = response.isSuccess || response.status == 304
        if !hadValidators {
            if isAccepted && plainPollsLeft > 0 { plainPollsLeft -= 1 }
        } else if isAccepted {
            refusals = 0
        } else if response.status != 429 {
            refusals += 1
            if refusals == Self.refusalsBeforeDoubt { plainPollsLeft = 1 }
            if refusals > Self.refusalsBeforeDoubt { plainPollsLeft = Self.longPause }
        }
    }
}
