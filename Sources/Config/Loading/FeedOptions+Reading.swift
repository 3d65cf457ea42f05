import Documents
import Feeds

extension FeedOptions {
    /// The keys that only some providers act on.
    static let providerKeys = [
        "select", "fields", "api_key", "latitude", "longitude", "place", "geocoding_url", "units", "language", "base",
        "symbols", "country", "chart", "limit", "artists",
    ]
    static let keys = providerKeys + ["require", "ignore", "lists", "rules", "confirm"]

    /// `provider` is nil when the feed names none that is known. The other keys are still worth checking.
    init(_ table: Table, provider: (any Provider)?) {
        self.init()
        readProviderKeys(table)
        if let provider {
            report(provider.objections(to: self), in: table)
            if !table.mentions("place") && leavesLanguageUnused(provider) {
                table.refuse("language", because: "\(provider.name) sends no text, so it has no effect without place")
            }
        }

        select = table["select"]?.jsonPath()
        fields = table["fields"]?.fields()
        if table.has("select") { table.refuse("fields", because: "give select or fields, not both") }
        require = table["require"]?.items.compactMap { $0.jsonPath() } ?? []
        ignore = table["ignore"]?.items.compactMap { $0.ignoredPath() } ?? []
        lists = table["lists"]?.listRules(for: provider) ?? []
        rules = table["rules"]?.rules() ?? []
        confirm = table["confirm"]?.integer(in: 1...1000) ?? confirm
    }

    private mutating func readProviderKeys(_ table: Table) {
        if table.has("latitude") || table.has("longitude") {
            let latitude = table.required("latitude")?.number()
            let longitude = table.required("longitude")?.number()
            // Zero stands in for one that has been refused, so that the provider does not find it missing.
            coordinates = Coordinates(latitude: latitude ?? 0, longitude: longitude ?? 0)
        }
        place = table["place"]?.line()
        if !table.mentions("place") { table.refuse("geocoding_url", because: "has no effect without place") }
        units = table["units"]?.choice(Units.self) ?? units
        language = table["language"]?.language()

        base = table["base"]?.token()?.uppercased()
        // No currency's code has a comma or a space, so "USD, GBP" can only be two.
        let codes = table["symbols"]?.someItems.compactMap { $0.token() } ?? []
        let symbols = codes.flatMap { $0.uppercased().split { $0 == "," || $0 == " " }.map(String.init) }
        if !codes.isEmpty { self.symbols = symbols }

        country = table["country"]?.token()?.lowercased()
        chart = table["chart"]?.token()?.lowercased()
        limit = table["limit"]?.integer(in: 1...10_000)
        let artists = table["artists"]?.someItems.compactMap { $0.line() } ?? []
        if !artists.isEmpty { self.artists = artists }
    }

    private func leavesLanguageUnused(_ provider: any Provider) -> Bool {
        guard let language else { return false }
        let query = Recipe(provider: provider, options: self).endpoint(url: nil, at: nil).query
        return !query.contains { $0.1.lowercased() == language.lowercased() }
    }

    private func report(_ objections: [Objection], in table: Table) {
        for (key, cause) in objections {
            // A key that was misspelt, or whose value was refused, has had its message.
            let wasReported = table.mentions(key) && (!table.has(key) || key == "place" && place == nil)
            if wasReported { continue }
            if let setting = table[key] { setting.refuse(cause) } else { table.setting.refuseKey(cause) }
        }
    }
}

extension Setting {
    fileprivate func language() -> String? {
        guard let code = token() else { return nil }
        let isCode = (2...3).contains(code.prefix(while: \.isLetter).count) && code.utf8.allSatisfy(\.isNameByte)
        return isCode ? code : refused("expected a language's code, such as \"fr\" or \"pt_br\"")
    }

    fileprivate func fields() -> [(name: String, path: JSONPath)]? {
        guard let members else { return nil }
        if members.isEmpty { return refused("name at least one, as in { usd = \"rates.USD\" }") }
        return members.compactMap { member in member.jsonPath().map { (member.name, $0) } }
    }

    fileprivate func ignoredPath() -> JSONPath? {
        guard let path = jsonPath() else { return nil }
        return path.normalSpelling == "$" ? refused("\"$\" would drop all the data") : path
    }
}
