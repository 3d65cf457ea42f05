import Documents
import Feeds

extension WarningsOptions: KindKeys {
    static let keys = declare(
        locationKeys + [
            languageKey,
            Key(
                "country", \.country, .text { $0.countryName() }, default: "Required", edit: .startsAfresh,
                help: "Whose warnings, by its English name, such as `\"germany\"`"),
            Key(
                "region", \.regions, .nonEmptyList(of: .line), default: "The whole country",
                edit: .startsAfresh { DigestField.set("region", of: $0.map(\.folded)) },
                help: "An area's code or whole name, or a list of them. Case and accents don't count"),
        ])

    mutating func finish(reading table: Table, for provider: (any Provider)?) {
        requireBothCoordinates(in: table)
        if let provider, !provider.unusedKeys.contains("place"), !table.mentions("place") {
            table.refuse("language", because: "\(provider.name) has one language, so it has no effect without place")
        }
    }
}

extension Setting {
    /// As an address has it: `united-kingdom`.
    fileprivate func countryName() -> String? {
        token()?.lowercased().split(separator: " ").joined(separator: "-")
    }
}
