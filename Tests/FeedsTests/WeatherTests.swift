import Documents
import Testing
import Timekeeping

@testable import Feeds

@Suite struct WeatherTests {
    @Test func openMeteoIsConvertedFromTheUnitsItStates() throws {
        let body = """
            {"current_units":{"temperature_2m":"°F","wind_speed_10m":"km/h"},
             "current":{"temperature_2m":50.5,"wind_speed_10m":10,"surface_pressure":900,"relative_humidity_2m":null,
                        "weather_code":67,"is_day":0}}
            """
        let metric = try json(#"{"temperature":10.28,"wind_speed":2.78,"condition":"sleet","is_day":false}"#)
        let imperial = try json(#"{"temperature":50.5,"wind_speed":6.21,"condition":"sleet","is_day":false}"#)
        #expect(try recipe("open-meteo").data(body) == metric)
        #expect(try recipe("open-meteo") { $0.weather.units = .imperial }.data(body) == imperial)
    }

    @Test func conversionRoundsHalfToEven() throws {
        #expect(try SpeedUnit.kilometresPerHour.convert(number("0.09"), to: .metric) == number("0.02"))
        #expect(try SpeedUnit.kilometresPerHour.convert(number("0.126"), to: .metric) == number("0.04"))
    }

    @Test(arguments: [
        ("open-meteo", 429, #"{"error":true,"reason":"Too many"}"#, PollError.Kind.provider),
        ("open-meteo", 200, #"{"latitude":1,Unexpected error while streaming data: timeout"#, .provider),
        ("open-meteo", 502, "<html>", .http),
        ("open-meteo", 200, #"{"current":{"time":1}}"#, .shape),
        ("open-meteo", 200, #"{"current_units":{"wind_speed_10m":"bft"},"current":{"wind_speed_10m":1}}"#, .shape),
        ("openweather", 404, #"{"cod":"404","message":"nowhere"}"#, .provider),
        ("openweather", 200, #"{"cod":200}"#, .shape),
        ("met-norway", 200, #"{"properties":{"timeseries":[]}}"#, .shape),
        ("met-norway", 403, "Forbidden", .http),
    ])
    func failures(provider: String, status: Int, body: String, kind: PollError.Kind) throws {
        #expect(try recipe(provider).failure(body, status: status)?.kind == kind)
    }

    @Test(arguments: [
        (211, "thunderstorm"), (310, "drizzle"), (511, "sleet"), (521, "rain"), (616, "sleet"), (621, "snow"),
        (701, "fog"), (781, "other"), (800, "clear"), (802, "partly-cloudy"), (803, "cloudy"),
    ])
    func openWeatherConditions(id: Int, condition: String) throws {
        #expect(try recipe("openweather").data(#"{"weather":[{"id":\#(id)}]}"#)["condition"]?.string == condition)
    }

    @Test func openWeatherInKelvinWithThunderBesideRain() throws {
        let body = #"{"weather":[{"id":500,"icon":"10n"},{"id":201,"icon":"11n"}],"main":{"temp":283.4}}"#
        let data = try json(#"{"temperature":10.25,"condition":"thunderstorm","is_day":false}"#)
        #expect(try recipe("openweather").data(body) == data)
    }

    @Test func metNorwayTakesTheStepNearestTheClock() throws {
        func step(_ hours: Int, _ degrees: Int, _ symbol: String) -> String {
            """
            {"time":"\(noon + .seconds(hours * 3600))","data":{"instant":{"details":{"air_temperature":\(degrees)}},
             "next_6_hours":{"summary":{"symbol_code":"\(symbol)"}}}}
            """
        }
        let body = #"{"properties":{"timeseries":[\#(step(0, 5, "partlycloudy_day")),\#(step(1, 10, "lightsleet"))]}}"#
        let met = try recipe("met-norway") { $0.weather.units = .imperial }
        let early = try met.read(reply(body, at: noon + .seconds(29 * 60)))
        let late = try met.read(reply(body, status: 203, at: noon + .seconds(31 * 60)))
        #expect(early.data == ["temperature": 41, "condition": "partly-cloudy", "is_day": true])
        #expect(late.data == ["temperature": 50, "condition": "sleet"])
        #expect(early.warnings.isEmpty && late.warnings.count == 1)
        #expect(try met.read(reply(body, at: noon + .seconds(86_400))).warnings.count == 1)
    }

    @Test func requestsCarryPlaceUnitsAndKey() throws {
        let place = try Coordinates(latitude: number("60.39125"), longitude: number("-5.300001"))
        #expect(try recipe("met-norway").query(at: place) == ["lat": "60.3912", "lon": "-5.3"])
        let open = try recipe("openweather") {
            $0.weather.latitude = place.latitude
            $0.weather.longitude = place.longitude
            $0.weather.units = .imperial
            $0.weather.language = "de"
        }
        #expect(open.query() == ["lat": "60.39125", "lon": "-5.300001", "units": "imperial", "lang": "de"])
        #expect(try recipe("open-meteo").query(at: place)["wind_speed_unit"] == "ms")
        #expect(try recipe("open-meteo").endpoint(url: nil, at: place, hasKey: true).url.includes("//customer-api."))
    }

    @Test func defaultRulesHideWobblesAndAUsersRuleComesLast() throws {
        func body(_ value: String) -> String {
            """
            {"current":{"temperature_2m":\(value),"apparent_temperature":\(value),"relative_humidity_2m":\(value),
             "pressure_msl":\(value),"wind_speed_10m":\(value),"wind_direction_10m":\(value)}}
            """
        }
        let feed = try Watcher(recipe("open-meteo"), first: body("10"))
        #expect(try feed.poll(body("10.4")) == [])
        #expect(try feed.poll(body("10.5")) == ["changed /temperature 10 10.5"])
        try feed.edit { $0.rules = [Rule(path: try path("temperature"), minChange: .absolute(20))] }
        #expect(try feed.poll(body("13")) == ["changed /pressure 10 13", "changed /wind_speed 10 13"])
        #expect(try feed.poll(body("20")).first == "changed /humidity 10 20")
    }

    @Test func geocodingTakesTheFirstMatch() throws {
        let found = reply(#"{"results":[{"latitude":1,"longitude":2},{"latitude":3,"longitude":4}]}"#)
        #expect(try Geocoding.read(found, place: "Here") == Coordinates(latitude: 1, longitude: 2))
        let error = #expect(throws: PollError.self) { try Geocoding.read(reply("{}"), place: "Atlantis") }
        #expect(error?.message.includes("Atlantis") == true)
    }
}
