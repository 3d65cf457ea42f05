import Timekeeping

/// The items that have left a window and would not be new if they returned.
struct Window {
    /// Bounds the memory of a list that turns over quickly. Those that left first are forgotten first.
    static let capacity = 100_000

    private let now: Int
    private var departures: [String: [Int]]

    init(gone: [String: [Int]], at time: Timestamp, retention: Duration) {
        now = Int(clamping: time.milliseconds)
        let horizon = (time - retention).milliseconds
        departures = gone.mapValues { times in times.filter { $0 >= horizon } }
    }

    /// When each left, by identity.
    var gone: [String: [Int]] {
        let remaining = departures.filter { !$0.value.isEmpty }
        guard remaining.count > Self.capacity else { return remaining }
        let latest = remaining.sorted { ($0.value.last ?? 0, $0.key) > ($1.value.last ?? 0, $1.key) }
        return Dictionary(latest.prefix(Self.capacity).map { ($0.key, $0.value) }, uniquingKeysWith: +)
    }

    mutating func dismiss(_ identity: String) {
        departures[identity, default: []].append(now)
    }

    /// Whether an item had left. If so, it is back.
    mutating func readmit(_ identity: String) -> Bool {
        departures[identity]?.popLast() != nil
    }
}
