import Documents
import Feeds

extension Alert {
    private static let mostAlerts = 100

    fileprivate static let keys = KeyList<Alert>([
        Key(
            "name", \.name, .text { $0.alertName() }, required: true,
            help: "What events, sinks and `status` call it"),
        Key(
            "when", \.when, .expression(for: .alert), default: "Required, unless `name` is a ready-made alert's",
            help: "The condition that starts it"),
        Key("until", \.until, .expression(for: .alert), default: "`when` is false", help: "The condition that ends it"),
        Key("for", \.hold, .duration, help: "How long `when` must first be true at every poll"),
        Key(
            "repeat", \.repeatEvery, .duration(atLeast: .seconds(1)), default: "Never",
            help: "How often it is told again while it lasts"),
        Key(
            "say", \.say, .saying, default: "The name and `when`",
            help: "Its words: a template over the feed's data, such as `\"It is {temperature:.0}°\"`"),
    ])

    /// The key `alerts`, for a feed that can have those of `readyMade`.
    static func key(offering readyMade: [Alert]) -> Key<FeedOptions> {
        let type = ValueType<[Alert]>(
            read: { read(all: $0, offering: readyMade) },
            write: { alerts in alerts.isEmpty ? nil : .list(alerts.map { .table(keys.written($0)) }) },
            innerKeys: keys.reference)
        return Key(
            "alerts", \.alerts, type,
            help: "Tables that say what to alert on, or the ready-made `\"stale\"`, `\"frost\"` and `\"rain\"`")
    }

    private static func read(all setting: Setting, offering readyMade: [Alert]) -> [Alert]? {
        let items = setting.items
        guard items.count <= mostAlerts else { return setting.refused("a feed has \(mostAlerts) alerts at most") }
        var alerts: [Alert] = []
        for item in items {
            if setting.isDefault, item.needsForecast(lackingFrom: readyMade) { continue }
            let alert =
                item.value.kind == .table ? read(table: item, offering: readyMade) : item.choice(among: readyMade)
            guard let alert else { continue }
            if alerts.contains(where: { $0.name == alert.name }) { item.refuse("two are called \"\(alert.name)\"") }
            alerts.append(alert)
        }
        return alerts
    }

    /// A table with no `when` adjusts the ready-made alert of its name.
    private static func read(table setting: Setting, offering readyMade: [Alert]) -> Alert? {
        guard let table = setting.table(keys: keys.names), let anyAlert = readyMade.first else { return nil }
        var alert = Alert(name: "", when: anyAlert.when)
        if !table.mentions("when") {
            let offered = readyMade.map(\.name) + forecastNames
            if let name = table["name"], offered.contains(name.value.text) {
                guard let base = name.choice(among: readyMade) else { return nil }
                alert = base
            } else {
                table.required("when")
            }
        }
        return keys.read(table, into: &alert).isComplete ? alert : nil
    }
}

extension Setting {
    fileprivate func alertName() -> String? {
        guard let name = token() else { return nil }
        let isPlain = name.utf8.count <= 64 && name.utf8.allSatisfy(\.isNameByte)
        return isPlain ? name : refused("use up to 64 letters, digits, dots, dashes and underscores")
    }

    /// Whether it names, or adjusts, a ready-made alert on a forecast that the feed does not have.
    fileprivate func needsForecast(lackingFrom readyMade: [Alert]) -> Bool {
        guard member(named: "when") == nil else { return false }
        let name = (member(named: "name") ?? self).value.text.lowercased()
        return Alert.forecastNames.contains(name) && !readyMade.contains { $0.name == name }
    }

    fileprivate func choice(among readyMade: [Alert]) -> Alert? {
        guard let name = token(expected: "a table, or the name of a ready-made alert")?.lowercased() else { return nil }
        if let alert = readyMade.first(where: { $0.name == name }) { return alert }
        if Alert.forecastNames.contains(name) {
            return refused("\"\(name)\" needs a weather feed with forecast = true")
        }
        let advice =
            source.suggestion(for: name, among: readyMade.map(\.name) + Alert.forecastNames)
            ?? "write your own as { name = \"…\", when = \"…\" }"
        return refused("no ready-made alert is called \"\(name.prefix(40))\": \(advice)")
    }
}

extension ValueType where Value == Template {
    fileprivate static var saying: Self {
        Self(
            read: { setting in
                guard let text = setting.line() else { return nil }
                do {
                    return try Template(text)
                } catch {
                    return setting.refused("\(error)")
                }
            },
            write: { .text($0.source) })
    }
}
