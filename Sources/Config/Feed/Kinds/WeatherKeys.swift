import Documents
import Feeds

extension WeatherOptions: KindKeys {
    static let keys = declare(
        locationKeys + [
            Key("units", \.units, .word, edit: .startsAfresh, help: "°C and m/s, or `\"imperial\"` for °F and mph"),
            languageKey,
            // The data is kept, but the same reply must be read again.
            Key(
                "forecast", \.forecast, .boolean, edit: .changesRules, help: "Whether to add the coming hours and days"),
            Key(
                "forecast_url", \.forecastURL, .plainURL, default: "`forecast`, beside the feed's address",
                help: "Where the second request goes, with the first one's query and `api_key`"),
        ])

    mutating func finish(reading table: Table, for provider: (any Provider)?) {
        requireBothCoordinates(in: table)
        if !forecast { table.refuse("forecast_url", because: "has no effect without forecast = true") }
        if let provider, let language, !table.mentions("place"), !sends(language, to: provider) {
            table.refuse("language", because: "\(provider.name) sends no text, so it has no effect without place")
        }
    }

    private func sends(_ language: String, to provider: any Provider) -> Bool {
        let query = recipe(for: provider).endpoint(url: nil, at: nil).query
        return query.contains { _, value in value.lowercased() == language.lowercased() }
    }
}
