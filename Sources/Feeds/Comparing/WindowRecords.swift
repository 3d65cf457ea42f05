/// Names the items that left one of a feed's windows under one identity.
package struct WindowKey: Hashable, Sendable {
    package let window: Int
    package let identity: String
}

/// An item that left a window, as it is stored.
package struct DepartureRecord: Hashable, Sendable {
    package let identity: String
    /// In milliseconds since 1970.
    package let time: Int
    /// How many items had left the window before it, less those that were back.
    package let tally: Int
    /// A news item's `Story` as JSON, or nothing.
    package let story: [UInt8]

    package init(identity: String, time: Int, tally: Int, story: [UInt8]) {
        self.identity = identity
        self.time = time
        self.tally = tally
        self.story = story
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
    /// The keys that it took to have no record. If one has, the verdict is void: compare again, knowing those.
    package var assumedUnknown: [WindowKey] = []
    /// The windows whose lists are gone.
    package var closed: [Int] = []
    package var updates: [WindowUpdate] = []
}
