import Timekeeping

/// A window whose departures are all in the comparison's memory, for a caller that has no store.
final class NotedWindow: Window {
    private let now: Int
    /// By identity. One that returns leaves nil behind, so that the others keep their positions.
    private var earlier: [String: [Departure?]]
    /// Those that have left in this comparison.
    private var leavers: [(identity: String, departure: Departure)] = []

    init(note: Note?, at time: Timestamp, retention: Duration) {
        now = Int(clamping: time.milliseconds)
        let horizon = (time - retention).milliseconds
        earlier = (note?.gone ?? [:]).mapValues { departures in departures.filter { $0.time >= horizon } }
    }

    func departures(of identity: String) -> [(position: Int, departure: Departure)] {
        let departures = earlier[identity] ?? []
        return departures.indices.compactMap { position in departures[position].map { (position, $0) } }
    }

    func readmit(_ identity: String, at position: Int) -> Story? {
        earlier[identity]?[position].take()?.story
    }

    func readmit(_ identity: String) -> Bool {
        earlier[identity]?.popLast() != nil
    }

    func dismiss(_ identity: String, story: Story?) {
        leavers.append((identity, Departure(time: now, story: story)))
    }

    func write(to note: Note) {
        for (identity, known) in earlier {
            for case let departure? in known { note.gone[identity, default: []].append(departure) }
        }
        for (identity, departure) in leavers { note.gone[identity, default: []].append(departure) }
        guard note.gone.values.joined().count > Departure.mostRemembered else { return }
        let latest = note.departuresInOrder.suffix(Departure.mostRemembered)
        note.gone = Dictionary(grouping: latest, by: \.identity).mapValues { $0.map(\.departure) }
    }
}

extension Note {
    /// All of `gone`, the earliest first.
    var departuresInOrder: [(identity: String, departure: Departure)] {
        let all = gone.flatMap { identity, departures in departures.map { (identity: identity, departure: $0) } }
        return all.sorted { ($0.departure.time, $0.identity) < ($1.departure.time, $1.identity) }
    }
}
