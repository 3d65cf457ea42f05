import Documents
import Timekeeping

/// The warnings of the United States' National Weather Service.
struct NWS: Provider {
    let name = "nws"
    let unusedKeys: Set = ["country", "region"]
    /// A warning ends by the clock.
    let dependsOnClock = true
    var defaultURL: String? { "https://api.weather.gov/alerts/active" }
    var defaultInterval: Duration { .seconds(5 * 60) }
    var credit: String? { "Warnings from the US National Weather Service" }

    func mistakes(in options: WarningsOptions) -> [OptionMistake] { options.locationMistakes }

    func endpoint(for input: EndpointInput<WarningsOptions>) -> Endpoint {
        var endpoint = Endpoint(url: address(for: input), accept: "application/geo+json")
        if let point = input.coordinates?.rounded(places: 4) {
            endpoint.query = [("point", "\(point.latitude),\(point.longitude)")]
        }
        return endpoint
    }

    func errorMessage(in body: JSON?, of reply: Reply) -> String? {
        guard let body, body["features"] == nil, body["status"]?.kind == .number else { return nil }
        return body["detail"]?.text ?? body["title"]?.text
    }

    func shape(_ body: JSON, of reply: Reply, options: WarningsOptions) throws(PollError) -> Reading {
        guard let features = body["features"], features.kind == .array else {
            throw PollError(.shape, "the reply holds no list of warnings")
        }
        var latest: [String: Message] = [:]
        for feature in features.eachElement {
            guard let message = feature["properties"].flatMap(Message.init) else { continue }
            if let other = latest[message.warning.id], !message.replaces(other) { continue }
            latest[message.warning.id] = message
        }
        let standing = latest.values.filter { !$0.isCancellation && !$0.warning.isOver(at: reply.receivedAt) }
        return try WeatherWarning.reading(of: standing.map(\.warning), within: reply.growthLimit)
    }
}

/// One message about a warning. Each update is a new message, with a new `id`.
private struct Message {
    let warning: WeatherWarning
    let isCancellation: Bool
    private let sent: Timestamp?

    /// Nil for a test or an exercise.
    init?(_ properties: JSON) {
        guard properties["status"]?.text == "Actual" else { return nil }
        let codes = properties["parameters"]?["VTEC"]?.eachElement.compactMap(EventCode.init) ?? []
        // A message that upgrades a watch to a warning has the code of each.
        let code = codes.first { !$0.isWithdrawn } ?? codes.first
        guard let id = code?.event ?? Self.firstMessage(of: properties) else { return nil }
        warning = WeatherWarning(
            id: id,
            event: properties["event"]?.text,
            level: WeatherWarning.Level(severity: properties["severity"]),
            headline: properties["headline"]?.text,
            from: properties["onset"]?.time ?? properties["effective"]?.time,
            // `expires` is only when the next message is due, if the hazard has an end of its own.
            until: properties["ends"]?.time ?? properties["expires"]?.time,
            area: properties["areaDesc"]?.text,
            description: properties["description"]?.text)
        isCancellation = code?.isWithdrawn ?? (properties["messageType"]?.text == "Cancel")
        sent = properties["sent"]?.time
    }

    /// A warning that is cancelled for part of its area has two messages of the same time, and still stands.
    func replaces(_ other: Message) -> Bool {
        guard let sent, let otherSent = other.sent, sent != otherSent else { return other.isCancellation }
        return sent > otherSent
    }

    /// The identifier of the message that began a warning.
    private static func firstMessage(of properties: JSON) -> String? {
        var references = (properties["references"]?.elements ?? []).compactMap { reference in
            reference["identifier"]?.text.map { AlertReference(identifier: $0, sent: reference["sent"]?.time) }
        }
        for expired in properties["parameters"]?["expiredReferences"]?.elements ?? [] {
            references += AlertReference.list(in: expired)
        }
        let never = Timestamp(milliseconds: .max)
        let oldest = references.min { ($0.sent ?? never, $0.identifier) < ($1.sent ?? never, $1.identifier) }
        return oldest?.identifier ?? properties["id"]?.text
    }
}

/// A Valid Time Event Code (VTEC), such as `/O.CON.KBOX.WS.W.0003.270105T1200Z-270106T0000Z/`.
private struct EventCode {
    /// The office, hazard, significance and number. Numbers start anew each year, but no year is added: the code
    /// does not say in which one the warning began, and one that lasts over New Year must stay the same.
    let event: String
    /// Whether the warning is cancelled, or upgraded to another.
    let isWithdrawn: Bool

    init?(_ code: JSON) {
        guard let parts = code.string?.split(separator: "."), parts.count == 7 else { return nil }
        event = parts[2...5].joined(separator: ".")
        isWithdrawn = parts[1] == "CAN" || parts[1] == "UPG"
    }
}
