import Documents
import Feeds

extension FeedOptions {
    /// The keys that every kind has. `provider` is nil when the feed names none that is known.
    static func keys(for provider: (any Provider)?) -> KeyList<FeedOptions> {
        provider.flatMap { keysByProvider[$0.name] } ?? keysOfUnknownProvider
    }

    private static let keysOfUnknownProvider = declareKeys(for: nil)
    private static let keysByProvider = Dictionary(
        Providers.all.map { ($0.name, declareKeys(for: $0)) }, uniquingKeysWith: { first, _ in first })

    private static func declareKeys(for provider: (any Provider)?) -> KeyList<FeedOptions> {
        let shapingProviders = Providers.names { $0.listsShapeData }.asCode
        let listsShapeData = provider?.listsShapeData == true
        let keys: [Key<FeedOptions>] = [
            Key(
                "charset", \.charset, .text { $0.charset() }, default: "What the reply claims", edit: .startsAfresh,
                help: "The reply's encoding, such as `\"windows-1252\"`, for a server that claims the wrong one"
            ).listed(under: .request),
            Key(
                "delimiter", \.csv.delimiter, .delimiter, default: "Comma, semicolon or tab, whichever fits",
                edit: .startsAfresh, help: "What parts the cells, such as `\";\"`, `\"tab\"` or `\"|\"`"
            ).only(for: ["csv"]).listed(under: .provider),
            Key(
                "header_row", \.csv.headerRow, .integer(in: 0...200), default: "The first that is as full as the rows",
                edit: .startsAfresh, help: "The number of the row that names the columns, or `0` if there is none"
            ).only(for: ["csv"]).listed(under: .provider),
            Key(
                "require", \.require, .list(of: .path),
                edit: .changesRules { DigestField.set("require", of: $0.map(\.normalSpelling)) },
                help: "Paths that the reply must have, or the poll fails"),
            Key(
                "keep", \.keep, .expression(for: .itemTest), edit: .startsAfresh,
                help: "An expression. Only the items for which it is true are kept"),
            Key(
                "values", \.values, .values, edit: .changesRules,
                help: "A table of names and expressions, which become members of the data"),
            // Their order counts, since dropping one item of a list moves those after it.
            Key("ignore", \.ignore, .list(of: .ignoredPath), edit: .startsAfresh, help: "Paths to drop from the data"),
            Key(
                "lists", \.lists, .listRules(for: provider), default: "The provider's",
                edit: .startsAfresh(only: "with \(shapingProviders), when its set of paths changes") { lists in
                    listsShapeData ? DigestField.set("list", of: lists.map(\.path.normalSpelling)) : []
                },
                help: "Tables that say how lists are compared"),
            Key(
                "rules", \.rules, .rules, default: "The provider's",
                help: "Tables that say what is worth reporting. For each setting, the last matching rule decides"),
            Key(
                "confirm", \.confirm, .integer(in: 1...1000), edit: .changesRules,
                help: "How many polls in a row must show a change before it is reported"
            ).omitted { $0.delta },
            Alert.key(offering: []),
        ]
        return KeyList(keys, defaults: FeedOptions())
    }

    init(_ table: Table, provider: (any Provider)?, keepsHistory: Bool) {
        self.init()
        if let provider {
            ofKind = provider.kindKeys?.read(from: table, for: provider)
        } else {
            // The feed could be of any kind, so each finds what mistakes it can.
            var unread = table
            for kind in Providers.kindsWithKeys {
                kind.read(from: unread, for: nil)
                for key in kind.reference { unread.forget(key.name) }
            }
        }
        var others = table
        others.forget("alerts")
        if let provider, !provider.kind.hasList {
            others.remove("keep", because: "provider \"\(provider.name)\" gives no list")
        }
        Self.keys(for: provider).read(others, into: &self)
        if table.has("alerts") { readAlerts(in: table, provider: provider, keepsHistory: keepsHistory) }
    }

    /// Apart from the other keys, since what a ready-made alert stands for depends on them.
    private mutating func readAlerts(in table: Table, provider: (any Provider)?, keepsHistory: Bool) {
        let weather = self[WeatherOptions.self]
        let mayHaveForecast = weather.forecast || provider == nil
        let readyMade = Alert.readyMade(forecastIn: mayHaveForecast ? weather.units : nil, hasHistory: keepsHistory)
        KeyList([Alert.key(offering: readyMade)]).read(table, into: &self)
    }
}

extension Setting {
    fileprivate func charset() -> String? {
        guard let label = token()?.lowercased() else { return nil }
        guard TextEncoding.isKnown(label) else {
            return refused("unknown encoding \"\(label.prefix(40))\": use a name such as \"utf-8\" or \"windows-1252\"")
        }
        return label
    }
}

extension ValueType where Value == JSONPath {
    fileprivate static var ignoredPath: Self {
        Self(
            read: { setting in
                guard let path = setting.jsonPath() else { return nil }
                return path.normalSpelling == "$" ? setting.refused("\"$\" would drop all the data") : path
            },
            write: { .path($0) })
    }
}
