import Documents

/// An item that left a window, as it is stored.
package struct DepartureRecord: Sendable {
    /// The digest of its identity, which other items may share.
    package let key: Digest
    /// In milliseconds since 1970.
    package let time: Int
    /// How many items had left the window before it, less those that were back.
    package var tally: Int
    /// A news item's `Story` as JSON, or nothing.
    package let story: [UInt8]

    package init(key: Digest, time: Int, tally: Int, story: [UInt8]) {
        self.key = key
        self.time = time
        self.tally = tally
        self.story = story
    }
}

/// What the store has been asked about one window, and what it answered.
package struct KnownDepartures: Sendable {
    private(set) var keys: Set<Digest> = []
    /// In order of key, and then the earliest first.
    package internal(set) var records: [DepartureRecord] = []

    package init() {}

    /// `found` is all that is stored under `asked`, which are keys that it had not been asked about.
    package mutating func add(_ found: [DepartureRecord], under asked: Set<Digest>) {
        keys = asked.union(keys)
        records += found
        records.sort { ($0.key, $0.time, $0.tally) < ($1.key, $1.time, $1.tally) }
    }
}

/// What a comparison changed in one window.
package struct WindowUpdate: Sendable {
    package let window: Int
    package var left: [DepartureRecord] = []
    package var returned: [DepartureRecord] = []
    /// A record with an earlier time or a lower tally is forgotten, and may be deleted.
    package var horizon: (time: Int, tally: Int)
}

/// What a comparison asks of whoever stores its windows' records.
package struct WindowWork: Sendable {
    /// By window, the keys that it took to have no record. If one has, the verdict is void: compare again, knowing those.
    package var assumedUnknown: [Int: Set<Digest>] = [:]
    /// The windows whose lists are gone.
    package var closed: [Int] = []
    package var updates: [WindowUpdate] = []
}
