import Documents
import Timekeeping

/// What a note holds of a window whose departures are stored apart, so that a poll handles only those that concern it.
final class ArchivedWindow {
    /// `id`: unique among the feed's windows.
    let id: Int
    /// `tally`: how many items have left, less those that are back.
    var tally = 0
    /// `latest`: when the last one left, in milliseconds since 1970.
    var latest = 0
    /// `partial_through`: the stories of those that left until then were read by an earlier `Edition`.
    var partialThrough: Int?

    /// The records that this comparison was given.
    var records: [DepartureRecord] = []
    /// The identities that this comparison has looked for.
    var sought: Set<String> = []

    init(id: Int) { self.id = id }

    convenience init?(stored json: JSON) {
        guard let id = json["id"]?.int else { return nil }
        self.init(id: id)
        tally = json["tally"]?.int ?? 0
        latest = json["latest"]?.int ?? 0
        partialThrough = json["partial_through"]?.int
    }

    var stored: JSON {
        JSON(object: [
            "id": JSON(id), "tally": JSON(tally), "latest": JSON(latest),
            "partial_through": partialThrough.map { JSON($0) },
        ])
    }
}

/// Moves departures between their records and the notes of one comparison, which works on the notes alone.
struct WindowArchive {
    private let known: [WindowKey: [DepartureRecord]]
    private let now: Int
    private let retention: Int
    private var windowsBefore: Set<Int> = []

    /// Puts the `known` records into the notes below `root`.
    init(opening root: Note?, known: [WindowKey: [DepartureRecord]], at time: Timestamp, retention: Duration) {
        self.known = known
        now = Int(clamping: time.milliseconds)
        self.retention = Int(clamping: retention.milliseconds)
        let byWindow = Dictionary(grouping: known, by: \.key.window)
        for note in root?.withWindows ?? [] {
            guard let window = note.window else { continue }
            windowsBefore.insert(window.id)
            window.records = (byWindow[window.id] ?? []).flatMap(\.value).filter { isRemembered($0, by: window) }
            for record in window.records {
                note.gone[record.identity, default: []].append(departure(of: record, from: window))
            }
        }
    }

    /// Takes all departures out of the notes below `root`, which the comparison made, and says how to store them.
    func close(_ root: Note?) -> WindowWork {
        var work = WindowWork()
        var closed = windowsBefore
        var nextID = (windowsBefore.max() ?? 0) + 1
        for note in root?.withWindows ?? [] {
            let window = note.window ?? ArchivedWindow(id: nextID)
            if note.window == nil { nextID += 1 }
            closed.remove(window.id)
            let keys = window.sought.map { WindowKey(window: window.id, identity: $0) }
            work.assumedUnknown += keys.filter { known[$0] == nil }
            let update = update(window, to: note.gone)
            if !update.left.isEmpty || !update.returned.isEmpty { work.updates.append(update) }
            note.window = window
            note.gone = [:]
        }
        work.closed = closed.sorted()
        return work
    }

    private func isRemembered(_ record: DepartureRecord, by window: ArchivedWindow) -> Bool {
        record.time >= now - retention && record.tally >= window.tally - Window.capacity
    }

    private func departure(of record: DepartureRecord, from window: ArchivedWindow) -> Departure {
        var story = (try? JSON(parsing: record.story)).flatMap(Story.init(stored:))
        if let limit = window.partialThrough, record.time <= limit { story = story?.partial }
        return Departure(time: record.time, story: story, record: record)
    }

    private func update(_ window: ArchivedWindow, to gone: [String: [Departure]]) -> WindowUpdate {
        let staying = Set(gone.values.joined().compactMap(\.record))
        let returned = window.records.filter { !staying.contains($0) }
        window.tally -= returned.count
        // By the departure before these, so that one poll by a clock that is far ahead deletes nothing.
        let earliestKept = min(now, window.latest) - retention

        var leavers: [(identity: String, departure: Departure)] = []
        for (identity, departures) in gone {
            leavers += departures.filter { $0.record == nil }.map { (identity, $0) }
        }
        leavers.sort { ($0.departure.time, $0.identity) < ($1.departure.time, $1.identity) }
        var left: [DepartureRecord] = []
        for (identity, departure) in leavers {
            let story = departure.story?.stored.bytes ?? []
            left.append(DepartureRecord(identity: identity, time: departure.time, tally: window.tally, story: story))
            window.tally += 1
            window.latest = departure.time
        }
        let horizon = (time: earliestKept, tally: window.tally - Window.capacity)
        return WindowUpdate(window: window.id, left: left, returned: returned, horizon: horizon)
    }
}

extension Note {
    /// This note and those below it that are of a window.
    fileprivate var withWindows: [Note] {
        let own = window != nil || !gone.isEmpty ? [self] : []
        return own + children.values.flatMap(\.withWindows)
    }
}
