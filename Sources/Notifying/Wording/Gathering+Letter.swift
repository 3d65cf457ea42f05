import Config
import Documents
import Store
import Timekeeping

/// What a digest says of the feeds as they are now.
struct Headlines: Sendable {
    var feeds: [(name: String, text: String)] = []
    /// How many more there are.
    var omitted = 0
}

// Words all that was gathered as one message.
extension Gathering {
    /// If the oldest line is older than this, each line says its time.
    private static let recent = Duration.seconds(15 * 60)

    /// Nil if there is nothing to tell, which a digest always has.
    func letter(headlines: Headlines) -> Letter? {
        let isDigest = parcel.kind == .digest
        if !isDigest, let loneLetter { return loneLetter }
        guard isDigest || alerts.count + news.count + outages.feedCount > 0 else { return nil }

        let message = message(headlines: headlines)
        let range = "\(place.cursor + 1)-\(reached)"
        var letter = Letter(
            id: isDigest ? "digest-\(parcel.time.milliseconds / 1000)-\(reached)" : range, eventID: lastEventID,
            eventCount: eventCount, feed: feeds.count == 1 ? firstFeeds[0] : "", type: isDigest ? "digest" : "batch",
            time: parcel.time, summary: message.subject, message: message)
        if wording.sendsEvents { letter.json = json(headlines: isDigest ? headlines : nil) }
        let members: [Wording.Member] = [
            ("id", JSON(lastEventID)), ("time", JSON(parcel.time.description)), ("feed", JSON(feedList)),
            ("type", JSON(letter.type)), ("summary", JSON(message.plainText)),
        ]
        letter.body = wording.body(of: message, count: letterCount, members: members)
        return letter
    }

    /// The first letter, if it says all.
    private var loneLetter: Letter? {
        guard let first = firstLetter else { return nil }
        guard EventType(rawValue: first.type)?.isAboutHealth == true else { return letterCount == 1 ? first : nil }
        // What is told of a feed that fails twice is that it fails, but a list of events must have both.
        let isAlone = letterCount == 1 || (!wording.sendsEvents && alerts.count + news.count == 0)
        return isAlone && outages.isAll(inEventOf: first.feed, type: first.type) ? first : nil
    }

    private var feedList: String { firstFeeds.listed(atMost: 3, of: feeds.count) }

    private func message(headlines: Headlines) -> Message {
        let shownAlerts = alerts.entries(atMost: wording.length.lines)
        let shownNews = news.entries(atMost: max(wording.length.lines - shownAlerts.count, 5))
        let happenings = lines(of: shownAlerts + shownNews, outagesAt: shownAlerts.count)

        var message = Message(title: title, subject: title, lines: happenings, picture: picture, tone: tone)
        message.omittedLines = alerts.count + news.count - shownAlerts.count - shownNews.count
        guard parcel.kind == .digest else { return message }

        // Headlines give way in fives, in turn with each feed's earlier news.
        var opening = headlines.feeds.enumerated().map {
            Message.Line(text: "\($1.name): \($1.text)", rank: 2 + $0 / 5)
        }
        if headlines.omitted > 0 {
            opening.append(Message.Line(text: "and \(counted(headlines.omitted, "more feed"))"))
        }
        let heading = happenings.isEmpty ? "Nothing has happened since the last digest." : "Since the last digest:"
        message.lines = opening + [Message.Line(text: ""), Message.Line(text: heading)] + happenings
        message.picture = nil
        return message
    }

    private func lines(of entries: [Excerpt.Entry], outagesAt index: Int) -> [Message.Line] {
        let showsTimes = entries.contains { parcel.time - $0.time > Self.recent }
        var lines = entries.enumerated().map { place, entry in
            var line = entry.line
            // Alerts come before the outages, and outrank all news.
            line.rank = place < index ? 0 : line.rank + 1
            if showsTimes { line.text = "\(clockTime(entry.time)) \(line.text)" }
            return line
        }
        lines.insert(contentsOf: outages.lines, at: index)
        return lines
    }

    private var title: String {
        if parcel.healthType != nil, let headline = outages.headline { return headline }
        if let template = wording.sink.message.title, template.headsGatheredMessages,
            let title = template.title(for: JSON(object: ["feed": JSON(feedList)]))
        {
            return title
        }
        if parcel.kind == .digest { return "Digest of \(zone.civil(parcel.time).shortDate)" }
        let count = alerts.count + news.count
        if count == 0, let headline = outages.headline { return headline }
        return "\(feedList): \(counted(count + outages.feedCount, "update"))"
    }

    private var tone: Message.Tone {
        // A digest comes at a time of the reader's choosing, and need not ring the louder.
        if parcel.kind == .digest { return .plain }
        if hasAlert { return .alert }
        if outages.isAnyFailing { return .trouble }
        return news.count == 0 ? .relief : .plain
    }

    private var zone: Zone { wording.sink.timetable.zone }

    /// With its day, unless that is within the 24 hours before the message.
    private func clockTime(_ time: Timestamp) -> String {
        let civil = zone.civil(time)
        let clock = "\(civil.hour.twoDigits):\(civil.minute.twoDigits)"
        return parcel.time - time < .seconds(24 * 3600) ? clock : "\(civil.shortDate) \(clock)"
    }

    private func json(headlines: Headlines?) -> [UInt8] {
        let feeds = headlines.map { JSON(members: $0.feeds.map { ($0.name, JSON($0.text)) }) }
        let tail = feeds.map { #"],"headlines":\#($0)}"# } ?? "]}"
        return Array(#"{"events":["#.utf8) + list + tail.utf8
    }
}

extension CivilTime {
    var weekdayName: String { ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][weekday] }

    var monthName: String {
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"][month - 1]
    }

    /// Such as `Tue 29 Dec`.
    fileprivate var shortDate: String { "\(weekdayName) \(day) \(monthName)" }
}

extension Int {
    var twoDigits: String { self < 10 ? "0\(self)" : "\(self)" }
}
