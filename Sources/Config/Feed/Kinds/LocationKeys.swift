import Documents
import Feeds

extension KindKeys where Self: LocatedOptions {
    static var locationKeys: [Key<Self>] {
        [
            Key("latitude", \.latitude, .number, edit: .startsAfresh, help: "In degrees, with `longitude`"),
            Key("longitude", \.longitude, .number, edit: .startsAfresh, help: "In degrees, with `latitude`"),
            Key(
                "place", \.place, .line, edit: .startsAfresh { [DigestField("place", $0.folded)] },
                help: "Instead of those: a name, such as `\"Paris, France\"`, looked up once"),
        ]
    }

    static var languageKey: Key<Self> {
        Key(
            "language", \.language, .text { $0.language() }, default: "The service's",
            edit: .startsAfresh { [DigestField("language", $0.lowercased())] },
            help: "A code such as `\"fr\"`, for the text of OpenWeather and MeteoAlarm, and for looking up `place`")
    }

    mutating func requireBothCoordinates(in table: Table) {
        guard table.has("latitude") || table.has("longitude") else { return }
        table.required("latitude")
        table.required("longitude")
        // Zero stands in for one that has had its message, so that the place is not also found missing.
        latitude = latitude ?? 0
        longitude = longitude ?? 0
    }
}

extension Setting {
    fileprivate func language() -> String? {
        guard let code = token() else { return nil }
        let isCode = (2...3).contains(code.prefix(while: \.isLetter).count) && code.utf8.allSatisfy(\.isNameByte)
        return isCode ? code : refused("expected a language's code, such as \"fr\" or \"pt_br\"")
    }
}
