import Documents
import Timekeeping

/// Opens the windows of one comparison on the records that have been read, and says what to store afterwards.
struct WindowArchive {
    private let known: [Int: KnownDepartures]
    private let now: Int
    private let retention: Int
    private let windowsBefore: Set<Int>

    /// `known` is by window, and `root` is what the last comparison noted.
    init(known: [Int: KnownDepartures], root: Note?, at time: Timestamp, retention: Duration) {
        self.known = known
        now = Int(clamping: time.milliseconds)
        self.retention = Int(clamping: retention.milliseconds)
        windowsBefore = Set((root?.withWindows ?? []).compactMap(\.window?.header.id))
    }

    /// Nil if the note holds the departures itself, as it did in the first format. `close` moves them out.
    func open(_ note: Note?) -> ArchivedWindow? {
        if let note, !note.gone.isEmpty { return nil }
        let header = note?.window?.header ?? ArchivedWindow.Header()
        var remembered = header.id.flatMap { known[$0] } ?? KnownDepartures()
        let lowestTally = header.tally - Departure.mostRemembered
        func isForgotten(_ record: DepartureRecord) -> Bool {
            record.time < now - retention || record.tally < lowestTally
        }
        // Asking first saves a copy of them all.
        if remembered.records.contains(where: isForgotten) { remembered.records.removeAll(where: isForgotten) }
        return ArchivedWindow(header, known: remembered, now: now)
    }

    /// Says how to store the windows of the notes below `root`, which the comparison made.
    func close(_ root: Note?) -> WindowWork {
        var work = WindowWork()
        var closed = windowsBefore
        var nextID = (windowsBefore.max() ?? 0) + 1
        for note in root?.withWindows ?? [] {
            let window = note.window ?? ArchivedWindow(ArchivedWindow.Header())
            for (identity, departure) in note.departuresInOrder { window.add(departure, as: identity) }
            note.gone = [:]
            note.window = window

            let id = window.header.id ?? nextID
            if window.header.id == nil { nextID += 1 }
            window.header.id = id
            closed.remove(id)
            if !window.assumedUnknown.isEmpty { work.assumedUnknown[id] = window.assumedUnknown }
            if let update = update(of: window, id: id) { work.updates.append(update) }
        }
        work.closed = closed.sorted()
        return work
    }

    private func update(of window: ArchivedWindow, id: Int) -> WindowUpdate? {
        // By the departure before these, so that one poll by a clock that is far ahead deletes nothing.
        let earliestKept = min(now, window.header.latest) - retention
        let (left, returned) = window.finish()
        if left.isEmpty, returned.isEmpty { return nil }
        let horizon = (time: earliestKept, tally: window.header.tally - Departure.mostRemembered)
        return WindowUpdate(window: id, left: left, returned: returned, horizon: horizon)
    }
}

extension Note {
    /// This note and those below it that are of a window.
    fileprivate var withWindows: [Note] {
        let own = window != nil || !gone.isEmpty ? [self] : []
        return own + children.values.flatMap(\.withWindows)
    }
}
