import Documents
import Feeds

extension WeatherOptions: KindKeys {
    static let keys = declare([
        Key("latitude", \.latitude, .number, edit: .startsAfresh, help: "In degrees, with `longitude`"),
        Key("longitude", \.longitude, .number, edit: .startsAfresh, help: "In degrees, with `latitude`"),
        Key(
            "place", \.place, .line, edit: .startsAfresh { [DigestField("place", $0.folded)] },
            help: "Instead of those: a name, such as `\"Paris, France\"`, looked up once"),
        Key("units", \.units, .word, edit: .startsAfresh, help: "°C and m/s, or `\"imperial\"` for °F and mph"),
        Key(
            "language", \.language, .text { $0.language() }, default: "The service's",
            edit: .startsAfresh { [DigestField("language", $0.lowercased())] },
            help: "A code such as `\"fr\"`, for OpenWeather's descriptions and for looking up `place`"),
    ])

    mutating func finish(reading table: Table, for provider: (any Provider)?) {
        if table.has("latitude") || table.has("longitude") {
            table.required("latitude")
            table.required("longitude")
            // Zero stands in for one that has had its message, so that the place is not also found missing.
            latitude = latitude ?? 0
            longitude = longitude ?? 0
        }
        if let provider, let language, !table.mentions("place"), !sends(language, to: provider) {
            table.refuse("language", because: "\(provider.name) sends no text, so it has no effect without place")
        }
    }

    private func sends(_ language: String, to provider: any Provider) -> Bool {
        let query = recipe(for: provider).endpoint(url: nil, at: nil).query
        return query.contains { _, value in value.lowercased() == language.lowercased() }
    }
}

extension Setting {
    fileprivate func language() -> String? {
        guard let code = token() else { return nil }
        let isCode = (2...3).contains(code.prefix(while: \.isLetter).count) && code.utf8.allSatisfy(\.isNameByte)
        return isCode ? code : refused("expected a language's code, such as \"fr\" or \"pt_br\"")
    }
}
