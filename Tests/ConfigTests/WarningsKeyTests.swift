import Testing

@testable import Config

@Suite struct WarningsKeyTests {
    @Test(arguments: [
        ("nws", "", "give `place`, or `latitude` and `longitude`"),
        ("nws", "latitude = 40", "\"longitude\" is missing"),
        ("nws", "place = 'Tulsa'\nregion = 'OK'", "has no effect with provider \"nws\""),
        ("nws", "latitude = 40\nlongitude = -90\nlanguage = 'es'", "no effect without place"),
        ("meteoalarm", "", "by its English name"),
        ("meteoalarm", "country = 'de'", "by its English name"),
        ("meteoalarm", "country = 'spain/../x'", "by its English name"),
        ("meteoalarm", "country = 'spain'\nplace = 'Vigo'", "has no effect with provider \"meteoalarm\""),
        ("meteoalarm", "country = 'spain'\nregion = []", "the list is empty"),
    ])
    func mistake(provider: String, keys: String, cause: String) {
        expectOneMistake("[feeds.it]\nprovider = '\(provider)'\n\(keys)", saying: cause)
    }

    @Test func aKeyOfSeveralKindsHasOneMistakeUnderAnUnknownProvider() {
        #expect(mistakes("[feeds.it]\nprovider = 'nwss'\nlatitude = 'north'\nlongitude = 1").count == 2)
    }

    @Test func theCountryGoesIntoTheAddress() throws {
        let feed = try #require(load("[feeds.it]\nprovider = 'meteoalarm'\ncountry = 'United Kingdom'").feeds.first)
        #expect(feed.recipe.endpoint(url: nil, at: nil).url.hasSuffix("/warnings/feeds-united-kingdom"))
    }
}
