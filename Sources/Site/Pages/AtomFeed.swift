import Client
import Display
import Documents

/// The latest events, for a feed reader.
struct AtomFeed {
    private static let entryCount = 50
    private static let changesShown = 20
    private static let linesShown = 100

    private let context: Context
    private let status: JSON
    private let events: [JSON]

    init(_ context: Context) throws(ClientError) {
        self.context = context
        status = try context.client.status()
        events = try context.chosenEvents.latest(Self.entryCount, through: status["event_id"]?.int ?? 0)
    }

    /// Ids start again in a new store, so they hold the store's own.
    private var idPrefix: String { "urn:pollerd:\(status["store"]?.string ?? "")" }

    private var origin: String { "http://\(context.request.host)" }

    var document: Fragment {
        let request = context.request
        let own = address(request.steps, [("feed", request["feed"]), ("type", request["type"])])
        return """
            <?xml version="1.0" encoding="utf-8"?>
            <feed xmlns="http://www.w3.org/2005/Atom">
            <id>\(idPrefix):\(own)</id>
            <title>pollerd: \(request["feed"] ?? "events")</title>
            <updated>\((events.first?["time"] ?? status["started_at"])?.string ?? "")</updated>
            <author><name>pollerd</name></author>
            <link rel="self" href="\(origin + own)"/>
            <link href="\(origin)/events"/>
            \(each: events.map(entry))</feed>

            """
    }

    private func entry(for event: JSON) -> Fragment {
        let id = event["id"]?.plainText ?? ""
        let changes = (event["changes"] ?? []).eachElement.prefix(Self.changesShown)
        let lines = Review(changes: changes).lines(width: nil).prefix(Self.linesShown)
        let text = lines.map { line -> Fragment in "\(line.text.cut(to: 1000))\n" }
        return """
            <entry>
            <id>\(idPrefix):\(id)</id>
            <title type="text">\(event["summary"]?.string ?? "")</title>
            <updated>\(event["time"]?.string ?? "")</updated>
            <link href="\(origin + address(["events", id]))"/>
            <category term="\(event["type"]?.string ?? "")"/>
            <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>\(event.words)</p>\
            \(if: !text.isEmpty, "<pre>\(each: text)</pre>")</div></content>
            </entry>

            """
    }
}
