import Timekeeping

/// An item that left a window.
struct Departure {
    /// In milliseconds since 1970.
    let time: Int
    /// What a news item was when it left. Nil for any other item, and in memory of the first format.
    var story: Story?
    /// Set if it was read from a `WindowArchive`.
    var record: DepartureRecord?
}

/// The items that have left a window and would not be new if they returned.
struct Window {
    /// Bounds the memory of a list that turns over quickly. Those that left first are forgotten first.
    static let capacity = 100_000

    /// Set if the departures here are only those that were read for this comparison.
    let archived: ArchivedWindow?
    private let now: Int
    /// By identity. One that returns leaves nil behind, so that the others keep their positions.
    private var departures: [String: [Departure?]]

    init(note: Note?, at time: Timestamp, retention: Duration) {
        archived = note?.window
        now = Int(clamping: time.milliseconds)
        let horizon = (time - retention).milliseconds
        departures = (note?.gone ?? [:]).mapValues { departures in departures.filter { $0.time >= horizon } }
    }

    /// What the next comparison must remember, by identity.
    var gone: [String: [Departure]] {
        let remaining = departures.mapValues { $0.compactMap(\.self) }.filter { !$0.value.isEmpty }
        guard remaining.values.reduce(0, { $0 + $1.count }) > Self.capacity else { return remaining }
        let all = remaining.flatMap { identity, departures in departures.map { (identity: identity, departure: $0) } }
        let inOrder = all.sorted { ($0.departure.time, $0.identity) < ($1.departure.time, $1.identity) }
        return Dictionary(grouping: inOrder.suffix(Self.capacity), by: \.identity).mapValues { $0.map(\.departure) }
    }

    /// Those that left under this identity, the earliest first, with nil for each that is back.
    subscript(identity: String) -> [Departure?] {
        archived?.sought.insert(identity)
        return departures[identity] ?? []
    }

    mutating func dismiss(_ identity: String, story: Story? = nil) {
        departures[identity, default: []].append(Departure(time: now, story: story))
    }

    /// Whether an item had left. If so, it is back.
    mutating func readmit(_ identity: String) -> Bool {
        archived?.sought.insert(identity)
        return departures[identity]?.popLast() != nil
    }

    /// Takes back one of those that `subscript` gave.
    mutating func readmit(_ identity: String, at position: Int) {
        departures[identity]?[position] = nil
    }
}
