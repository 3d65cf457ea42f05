import Documents
import Feeds
import HTTP

/// The digests that the store keeps for a feed. They are a released format: changing how one is made gives every
/// feed a new `initial`. So a key at its default is left out, and a new key changes nothing until it is set.
enum FeedDigests {
    static func identity(recipe: Recipe, url: Secret?, details: FeedDetails) -> Digest {
        var record = Record()
        record.add("provider", recipe.provider.name)
        addProviderKeys(recipe.options, to: &record)
        record.add("geocoding_url", details.geocodingURL.map(normal(url:)))
        record.add("url", url.map { $0.isReference ? "" : normal(url: $0.reveal()) })
        record.add("unix_socket", details.unixSocket)
        for parameter in details.query.sorted(by: { $0.name < $1.name }) {
            record.add("query", parameter.name)
            record.add("value", plain(parameter.value))
        }
        record.add("method", details.method, unless: "GET")
        record.add("body", details.body.map(plain))

        record.add("select", recipe.options.select?.normalSpelling)
        for field in (recipe.options.fields ?? []).sorted(by: { $0.name < $1.name }) {
            record.add("field", field.name)
            record.add("path", field.path.normalSpelling)
        }
        // In order, since dropping one item of a list moves those after it.
        for path in recipe.options.ignore { record.add("ignore", path.normalSpelling) }
        // They decide which lone elements become lists, and so the shape of the data.
        if recipe.provider.name == "xml" { record.add("list", eachOf: recipe.options.lists.map(\.path.normalSpelling)) }
        if let pages = details.pages {
            record.add("pages", String(pages.max))
            if case .path(let path) = pages.next { record.add("next", path.normalSpelling) }
            record.add("param", pages.param)
        }
        record.add("delta", String(recipe.options.delta), unless: "false")
        return record.digest
    }

    private static func addProviderKeys(_ options: FeedOptions, to record: inout Record) {
        record.add("latitude", options.coordinates?.latitude.description)
        record.add("longitude", options.coordinates?.longitude.description)
        record.add("place", options.place?.folded)
        record.add("units", options.units.rawValue, unless: "metric")
        record.add("language", options.language?.lowercased())
        record.add("base", options.base, unless: ProviderDefaults.base)
        record.add("symbol", eachOf: options.symbols ?? [])
        record.add("country", options.country, unless: ProviderDefaults.country)
        record.add("chart", options.chart, unless: ProviderDefaults.chart)
        record.add("limit", options.limit.map { String($0) }, unless: String(ProviderDefaults.limit))
        record.add("artist", eachOf: options.artists?.map(\.folded) ?? [])
    }

    static func rules(_ options: FeedOptions) -> Digest {
        var record = Record()
        for list in options.lists {
            record.add("list", list.path.normalSpelling)
            record.add("key", list.key)
            record.add("ranked", list.ranked?.description)
            record.add("moves", list.moves?.rawValue)
            record.add("min_move", list.minMove?.description)
            record.add("window", list.window?.description)
        }
        for rule in options.rules {
            record.add("rule", rule.path.normalSpelling)
            record.add("min_change", rule.minChange?.spelling)
            record.add("levels", rule.levels?.map(\.description).joined(separator: " "))
            record.add("hysteresis", rule.hysteresis?.description)
            record.add("quiet", rule.quiet?.description)
        }
        record.add("confirm", String(options.confirm), unless: "1")
        record.add("require", eachOf: options.require.map(\.normalSpelling))
        return record.digest
    }

    private static func plain(_ secret: Secret) -> String {
        secret.isReference ? "" : "=" + secret.reveal()
    }

    /// Without the user info, which is authentication and not what is fetched.
    private static func normal(url: String) -> String {
        guard let address = WebAddress(url) else { return url }
        let afterScheme = address.text.utf8.dropFirst(address.scheme.utf8.count + 3)
        return address.origin + String(decoding: afterScheme.drop { $0 != UInt8(ascii: "/") }, as: UTF8.self)
    }
}

/// Named values, each ended by a byte that UTF-8 never has, so that no two records run together alike.
private struct Record {
    private var bytes: [UInt8] = []

    var digest: Digest { Digest(of: bytes) }

    mutating func add(_ name: String, _ value: String?, unless standard: String? = nil) {
        guard let value, value != standard else { return }
        bytes += name.utf8
        bytes.append(0xFF)
        bytes += value.utf8
        bytes.append(0xFF)
    }

    /// For values whose order and repeats mean nothing.
    mutating func add(_ name: String, eachOf values: [String]) {
        for value in Set(values).sorted() { add(name, value) }
    }
}

extension Threshold {
    var spelling: String {
        switch self {
        case .absolute(let amount): amount.description
        case .percent(let share): "\(share)%"
        }
    }
}
