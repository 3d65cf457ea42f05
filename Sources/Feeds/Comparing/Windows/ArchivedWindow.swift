import Documents

/// A window whose departures are stored apart, so that a poll handles only those that concern it.
///
/// One reply can bring back all that it remembers, so they stay in one flat list, and none gets an object of its own.
final class ArchivedWindow: Window {
    /// What a note stores of it.
    struct Header {
        /// `id`: unique among the feed's windows. Nil until it is first stored.
        var id: Int?
        /// `tally`: how many items have left, less those that are back.
        var tally = 0
        /// `latest`: when the last one left, in milliseconds since 1970.
        var latest = 0
        /// `partial_through`: the stories of those that left until then were read by an earlier `Edition`.
        var partialThrough: Int?
    }

    var header: Header
    /// The keys that it has looked for, and that the store has not been asked about.
    private(set) var assumedUnknown: Set<Digest> = []

    private let asked: Set<Digest>
    private let records: [DepartureRecord]
    private var isBack: [Bool]
    /// Those that have left in this comparison. They get their tallies at the end.
    private var left: [DepartureRecord] = []
    private let now: Int

    /// `now` is when those that it dismisses have left.
    init(_ header: Header, known: KnownDepartures = KnownDepartures(), now: Int = 0) {
        self.header = header
        self.now = now
        asked = known.keys
        records = known.records
        isBack = [Bool](repeating: false, count: records.count)
    }

    func departures(of identity: String) -> [(position: Int, departure: Departure)] {
        positions(of: identity).map { ($0, Departure(time: records[$0].time, story: story(at: $0))) }
    }

    func readmit(_ identity: String, at position: Int) -> Story? {
        isBack[position] = true
        return story(at: position)
    }

    func readmit(_ identity: String) -> Bool {
        let positions = positions(of: identity)
        // The latest come back first.
        let firstBack = positions.partitionPoint { isBack[$0] }
        guard firstBack > positions.lowerBound else { return false }
        isBack[firstBack - 1] = true
        return true
    }

    func dismiss(_ identity: String, story: Story?) {
        add(Departure(time: now, story: story), as: identity)
    }

    func add(_ departure: Departure, as identity: String) {
        let story = departure.story?.stored.bytes ?? []
        left.append(DepartureRecord(key: Digest(of: identity), time: departure.time, tally: 0, story: story))
    }

    func write(to note: Note) {
        if header.id != nil || !left.isEmpty { note.window = self }
    }

    /// Brings the header up to date, and gives the records to add and to delete.
    func finish() -> (left: [DepartureRecord], returned: [DepartureRecord]) {
        let returned = records.indices.lazy.filter { self.isBack[$0] }.map { self.records[$0] }
        header.tally -= returned.count
        for position in left.indices {
            left[position].tally = header.tally
            header.tally += 1
            header.latest = left[position].time
        }
        return (left, Array(returned))
    }

    private func positions(of identity: String) -> Range<Int> {
        let key = Digest(of: identity)
        if header.id != nil, !asked.contains(key) { assumedUnknown.insert(key) }
        let start = records.indices.partitionPoint { records[$0].key >= key }
        let end = records.indices.partitionPoint { records[$0].key > key }
        return start..<end
    }

    private func story(at position: Int) -> Story? {
        let record = records[position]
        let story = (try? JSON(parsing: record.story)).flatMap(Story.init(stored:))
        guard let limit = header.partialThrough, record.time <= limit else { return story }
        return story?.partial
    }
}

extension ArchivedWindow.Header {
    init?(stored json: JSON) {
        guard let id = json["id"]?.int else { return nil }
        self.id = id
        tally = json["tally"]?.int ?? 0
        latest = json["latest"]?.int ?? 0
        partialThrough = json["partial_through"]?.int
    }

    var stored: JSON {
        JSON(object: [
            "id": id.map { JSON($0) }, "tally": JSON(tally), "latest": JSON(latest),
            "partial_through": partialThrough.map { JSON($0) },
        ])
    }
}
