import Testing

@testable import Config

@Suite struct ForecastKeyTests {
    private let openWeather = "[feeds.it]\nprovider = 'openweather'\nplace = 'Oslo'\napi_key = 'k'\n"

    @Test func theAddressNeedsAForecastThatUsesIt() {
        let address = "forecast_url = 'https://example.org/f'\n"
        expectOneMistake(openWeather + address, saying: "has no effect without forecast = true")
        expectOneMistake(
            "[feeds.it]\nprovider = 'open-meteo'\nplace = 'Oslo'\nforecast = true\n" + address,
            saying: "has no effect with provider \"open-meteo\"")
    }

    @Test func neitherKeyStartsAFeedAfresh() throws {
        let without = try load(openWeather).feeds[0]
        let with = try load(openWeather + "forecast = true\nforecast_url = 'https://example.org/f'").feeds[0]
        #expect(with.identity == without.identity)
        #expect(with.rulesDigest != without.rulesDigest)
    }
}
