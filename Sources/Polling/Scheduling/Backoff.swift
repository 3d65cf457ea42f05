/// How long to wait after a failure: twice as long each time, with jitter so that clients don't return together.
public struct Backoff: Hashable, Sendable {
    /// The shortest wait.
    public let initial: Duration
    /// The longest wait.
    public let maximum: Duration

    /// A negative `initial` counts as zero, and a `maximum` below `initial` as `initial`.
    public init(initial: Duration = .seconds(1), maximum: Duration = .seconds(300)) {
        self.initial = max(initial, .zero)
        self.maximum = max(maximum, self.initial)
    }

    /// The wait after this many failures in a row, always within `initial...maximum`.
    ///
    /// It is drawn from one to two times `initial` after the first failure, two to four times after the second, and
    /// so on, until it is drawn from the upper half of `maximum`.
    public func delay(afterFailures failures: Int, using generator: inout some RandomNumberGenerator) -> Duration {
        let shortest = initial.attoseconds
        let longest = maximum.attoseconds
        var ceiling = shortest
        for _ in 0..<min(max(failures, 1), Int128.bitWidth) {
            ceiling = ceiling > longest / 2 ? longest : ceiling * 2
        }
        return Duration(attoseconds: .random(in: max(shortest, ceiling / 2)...ceiling, using: &generator))
    }

    /// The same, with the system's random numbers.
    public func delay(afterFailures failures: Int) -> Duration {
        var generator = SystemRandomNumberGenerator()
        return delay(afterFailures: failures, using: &generator)
    }
}
