import Config
import Documents
import Store
import Timekeeping

/// Takes a parcel's events one by one, and keeps only what its message will show. It reads no clock and sends nothing.
struct Gathering: Sendable {
    /// Events as JSON cannot be abridged, so a longer list goes as several messages.
    static let largestList = 4 << 20
    private static let longestLine = 500

    let parcel: Parcel
    let wording: Wording
    let place: Place
    /// The last event that it has looked at.
    private(set) var reached: Int64
    private(set) var isClosed = false

    private(set) var eventCount = 0
    /// The time of its first event.
    private var start: Timestamp?
    private(set) var lastEventID: Int64
    private(set) var feeds: Set<String> = []
    /// The first few of `feeds`, in order.
    private(set) var firstFeeds: [String] = []
    private(set) var outages: Outages
    /// Apart from the news, so that no amount of that hides one.
    private(set) var alerts: Excerpt
    private(set) var news: Excerpt
    private(set) var hasAlert = false
    private(set) var picture: Link?
    /// The events as JSON, with commas between them.
    private(set) var list: [UInt8] = []
    private(set) var letterCount = 0
    private(set) var firstLetter: Letter?

    init(_ parcel: Parcel, from place: Place, wording: Wording) {
        self.parcel = parcel
        self.place = place
        self.wording = wording
        reached = place.cursor
        outages = Outages(
            areCurrent: parcel.healthType != nil || wording.sink.wantedTypes?.contains("recovered") != false)
        lastEventID = place.cursor
        alerts = Excerpt(capacity: wording.length.lines)
        news = Excerpt(capacity: wording.length.lines)
        isClosed = reached >= parcel.through
    }

    /// The events that it needs to see.
    var filter: EventFilter {
        var filter = wording.sink.filter
        guard parcel.healthType != nil else { return filter }
        filter.types = (filter.types ?? Set(EventType.allCases)).filter(\.isAboutHealth)
        return filter
    }

    /// `events` are all that `filter` admits after `reached`, up to `through`.
    mutating func add(_ events: [Event], through: Int64, background: (Event) -> Background) {
        for event in events where event.id <= parcel.through {
            guard hasRoom(for: event) else {
                reached = event.id - 1
                isClosed = true
                return
            }
            add(event, background: background(event))
        }
        reached = min(through, parcel.through)
        isClosed = reached >= parcel.through
    }

    private func hasRoom(for event: Event) -> Bool {
        guard let start else { return true }
        // What was told ahead must be seen to its end, since it may overrule what is gathered here.
        if parcel.healthType != nil { return event.time - start <= Timing.outageWindow || event.id <= place.lastTold }
        return !wording.sendsEvents || list.count + event.bytes.count <= Self.largestList
    }

    private mutating func add(_ event: Event, background: Background) {
        if place.hasTold(event) { return outages.forget(event.feed) }
        if let wanted = parcel.healthType, event.type != wanted { return }
        let countBefore = letterCount
        let wording = wording
        wording.letters(
            about: event, background: background, changesSent: place.changesSent(of: event),
            for: letterCount == 0 ? .firstLines : .laterLines
        ) { letter in
            add(letter, about: event)
            return true
        }
        guard letterCount > countBefore else { return }
        eventCount += 1
        start = start ?? event.time
        lastEventID = event.id
        if feeds.insert(event.feed).inserted, firstFeeds.count < 5 { firstFeeds.append(event.feed) }
    }

    private mutating func add(_ letter: Letter, about event: Event) {
        letterCount += 1
        if letterCount == 1 { firstLetter = letter }
        if wording.sendsEvents { list += (list.isEmpty ? [] : [UInt8(ascii: ",")]) + letter.json }
        picture = picture ?? letter.message.picture
        switch event.type {
        case .failed, .recovered:
            outages.add(event)
        case .alert, .resolved:
            hasAlert = hasAlert || event.type == .alert
            for line in lines(of: letter) { alerts.add(line, of: event.feed, at: event.time) }
        case .initial, .changed:
            for line in lines(of: letter) { news.add(line, of: event.feed, at: event.time) }
            news.addOmitted(letter.message.omittedLines)
        }
    }

    /// Each says what it is about, as it no longer has a title above it.
    private func lines(of letter: Letter) -> [Message.Line] {
        let message = letter.message
        let hasOwnTitle = wording.sink.message.title?.headsGatheredMessages == false
        let label = hasOwnTitle ? message.title : letter.feed
        return message.lines.map { line in
            let text = line.text.shortened(to: Self.longestLine)
            let link = message.lines.count == 1 ? message.link : line.link
            return Message.Line(text: text.hasPrefix(label + ":") ? text : "\(label): \(text)", link: link)
        }
    }
}

extension Template {
    /// Whether, as a title, it can stand over several events. Any other starts each one's line.
    var headsGatheredMessages: Bool { fields.allSatisfy { $0.text == "feed" } }
}
