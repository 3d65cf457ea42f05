import Timekeeping

/// An item that left a window. It is a class because a poll may sort and regroup 100,000 of them.
final class Departure {
    /// In milliseconds since 1970.
    let time: Int
    /// What a news item was when it left. Nil for any other item, and in memory of the first format.
    var story: Story?
    /// Set if it was read from a `WindowArchive`.
    let record: DepartureRecord?

    init(time: Int, story: Story? = nil, record: DepartureRecord? = nil) {
        self.time = time
        self.story = story
        self.record = record
    }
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
    /// Those that have left in this comparison.
    private var leavers: [(identity: String, departure: Departure)] = []
    /// Stands for each of those that has no story.
    private let plainDeparture: Departure

    init(note: Note?, at time: Timestamp, retention: Duration) {
        archived = note?.window
        now = Int(clamping: time.milliseconds)
        plainDeparture = Departure(time: now)
        let horizon = (time - retention).milliseconds
        departures = (note?.gone ?? [:]).mapValues { departures in departures.filter { $0.time >= horizon } }
    }

    /// What the next comparison must remember, by identity.
    var gone: [String: [Departure]] {
        var remaining: [String: [Departure]] = [:]
        for (identity, known) in departures {
            for case let departure? in known { remaining[identity, default: []].append(departure) }
        }
        for (identity, departure) in leavers { remaining[identity, default: []].append(departure) }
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
        leavers.append((identity, story == nil ? plainDeparture : Departure(time: now, story: story)))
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
