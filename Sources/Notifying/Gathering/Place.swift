import Documents
import Store
import Timekeeping

/// Events that go together as one message. Its bounds are stored before it is sent, so that a repeat is the same.
struct Parcel: Equatable, Sendable {
    enum Kind: String, Sendable {
        /// All that has waited, for `batch` or for `quiet_hours`.
        case batch
        case digest
        /// Only the `failed` events of a minute, which go ahead of the others in it.
        case failures
        case recoveries
    }

    let kind: Kind
    /// The last event that it may hold. It starts at the cursor.
    let through: Int64
    /// When it was due.
    let time: Timestamp

    /// The one type of event that it holds, if it is about an outage.
    var healthType: EventType? {
        switch kind {
        case .failures: .failed
        case .recoveries: .recovered
        case .batch, .digest: nil
        }
    }
}

/// How far a sink has got. The store keeps all of it, so that a kill repeats one message at most.
struct Place: Equatable, Sendable {
    /// The last event that is wholly past.
    var cursor: Int64
    /// How many changes are past of the event that was being sent one change at a time.
    var begun: Begun?
    var parcel: Parcel?
    /// The last `failed` and `recovered` events that went ahead of the cursor.
    var failuresTold: Int64 = 0
    var recoveriesTold: Int64 = 0
    /// When the last digest was due, or else when the sink first had one to wait for.
    var lastDigest: Timestamp?

    struct Begun: Equatable, Sendable {
        let eventID: Int64
        let changesSent: Int
    }

    func hasTold(_ event: Event) -> Bool {
        (event.type == .failed && event.id <= failuresTold) || (event.type == .recovered && event.id <= recoveriesTold)
    }

    var lastTold: Int64 { max(failuresTold, recoveriesTold) }

    func changesSent(of event: Event) -> Int {
        guard let begun, begun.eventID == event.id else { return 0 }
        return begun.changesSent
    }
}

// The cursor is stored apart, where pruning looks for it. This JSON is part of the store's format.
extension Place {
    init(cursor: Int64, note: [UInt8]?) {
        self.init(cursor: cursor)
        guard let note, let json = try? JSON(parsing: note) else { return }
        func number(_ name: String) -> Int64? { json[name]?.int.map(Int64.init) }
        if let eventID = number("begun"), let sent = json["changes_sent"]?.int {
            begun = Begun(eventID: eventID, changesSent: max(sent, 0))
        }
        if let kind = json["parcel"]?.string.flatMap(Parcel.Kind.init), let through = number("through"),
            let time = number("time")
        {
            parcel = Parcel(kind: kind, through: through, time: Timestamp(milliseconds: time))
        }
        failuresTold = number("failures_told") ?? 0
        recoveriesTold = number("recoveries_told") ?? 0
        lastDigest = number("last_digest").map(Timestamp.init(milliseconds:))
    }

    var note: [UInt8] {
        JSON(object: [
            "begun": begun.map { JSON($0.eventID) }, "changes_sent": begun.map { JSON($0.changesSent) },
            "parcel": parcel.map { JSON($0.kind.rawValue) }, "through": parcel.map { JSON($0.through) },
            "time": parcel.map { JSON($0.time.milliseconds) },
            "failures_told": JSON(failuresTold), "recoveries_told": JSON(recoveriesTold),
            "last_digest": lastDigest.map { JSON($0.milliseconds) },
        ]).bytes
    }
}

extension Place {
    /// Every follower's place, by its key.
    static func all(in reader: any StoreReader) throws(StoreError) -> [String: Place] {
        let notes = try reader.notes(.delivery)
        var places: [String: Place] = [:]
        for (key, cursor) in try reader.cursors() { places[key] = Place(cursor: cursor, note: notes[key]) }
        return places
    }
}
