import Documents
import Testing
import Timekeeping

@testable import Feeds

/// `noon` is 2027-01-15T12:00:00Z.
@Suite struct ForecastTests {
    private func forecasting(_ provider: String, units: Units = .metric) throws -> Recipe {
        try recipe(provider) {
            $0.weather.forecast = true
            $0.weather.units = units
        }
    }

    private func seconds(hoursAfterNoon hours: Int) -> Int { Int(noon.milliseconds / 1000) + hours * 3600 }

    /// Three days from midnight, two hours east of UTC. The temperature is the hours since noon in UTC, and it rains
    /// at -1, 3, 4 and 25 of them.
    private var openMeteo: String {
        let hours = Array(-14..<58)
        let wet = [-1, 3, 4, 25]
        return """
            {"utc_offset_seconds":7200,"current":{"time":\(seconds(hoursAfterNoon: 0)),"temperature_2m":0},
             "hourly_units":{"temperature_2m":"°C","precipitation":"mm"},
             "hourly":{"time":\(hours.map(seconds)),"temperature_2m":\(hours),
                       "precipitation":\(hours.map { wet.contains($0) ? 0.1 : 0 }),
                       "precipitation_probability":\(hours.map { _ in 40 }),
                       "weather_code":\(hours.map { wet.contains($0) ? 61 : $0 % 5 == 0 ? 3 : 0 })}}
            """
    }

    @Test func itCountsFromTheTimeInTheReplyAndDaysAreThePlaces() throws {
        let nextYear = noon + .seconds(365 * 86_400)
        let forecast = try #require(try forecasting("open-meteo").read(reply(openMeteo, at: nextYear)).data["forecast"])
        let totals = """
            {"low_24h":1,"high_24h":24,"rain_3h":0.1,"rain_24h":0.2,"rain_at":"2027-01-15T15:00:00Z","units":"metric",
             "rain_when":"at 17:00","utc_offset":7200}
            """
        #expect(try JSON(members: forecast.members?.filter { $0.value.kind != .array } ?? []) == json(totals))
        #expect(forecast["hours"]?.elements?.count == 48)
        let first = #"{"time":"2027-01-15T13:00:00Z","temperature":1,"rain":0,"rain_chance":40,"condition":"clear"}"#
        #expect(try forecast["hours"]?[0] == json(first))
        let days = """
            [{"date":"2027-01-15","low":1,"high":9,"rain":0.2,"condition":"rain"},
             {"date":"2027-01-16","low":10,"high":33,"rain":0.1,"condition":"rain"},
             {"date":"2027-01-17","low":34,"high":57,"rain":0,"condition":"clear"}]
            """
        #expect(try forecast["days"] == json(days))
    }

    @Test func unitsAreConvertedFromThoseStated() throws {
        let forecast = try forecasting("open-meteo", units: .imperial).data(openMeteo)["forecast"]
        #expect(try forecast?["low_24h"] == json("33.8"))
        #expect(try forecast?["rain_24h"] == json("0.008"))
    }

    @Test func localTimesGapsAndAbsurdNumbersAreBorne() throws {
        let body = """
            {"utc_offset_seconds":-18000,"current":{"time":"2027-01-15T07:30","temperature_2m":0},
             "hourly":{"time":["2027-01-15T07:00","2027-01-15T08:00","soon","2027-01-15T10:00","2027-01-15T11:00"],
                       "temperature_2m":[-9,2,-9,1e900,null],"precipitation":[null]}}
            """
        let forecast = try forecasting("open-meteo").data(body)["forecast"]
        #expect(forecast?["hours"] == [["time": "2027-01-15T13:00:00Z", "temperature": 2]])
        #expect(forecast?["rain_24h"] == nil)
    }

    @Test func openMeteoIsAskedForTwelveVariables() throws {
        let query = try forecasting("open-meteo").query()
        let variables = ["current", "minutely_15", "hourly", "daily"].flatMap { query[$0]?.split(separator: ",") ?? [] }
        #expect(variables.count == 12)
        #expect(try recipe("open-meteo").query()["hourly"] == nil)
    }

    @Test func turningItOnOrOffIsNoChange() throws {
        let feed = try Watcher(recipe("open-meteo"), first: openMeteo)
        for isOn in [true, false] {
            feed.edit { $0.weather.forecast = isOn }
            #expect(try feed.poll(openMeteo) == [])
            #expect((feed.data["forecast"] != nil) == isOn)
        }
    }

    @Test(arguments: [#""hourly":[]"#, #""hourly_units":{"precipitation":"cups"}"#])
    func aBadForecastLeavesThePresentWeather(member: String) throws {
        let reading = try forecasting("open-meteo").read(reply(#"{"current":{"temperature_2m":4},\#(member)}"#))
        #expect(reading.data == ["temperature": 4])
        #expect(reading.warnings.count == 1 && reading.warnings[0].hasPrefix("there is no forecast: "))
    }

    @Test func openWeatherAddsSnowToRainAndKnowsKelvin() throws {
        let list = """
            {"cod":"200","city":{"timezone":3600},"list":[
             {"dt":\(seconds(hoursAfterNoon: 3)),"main":{"temp":272.15},"weather":[{"id":616}],"pop":0.85,
              "rain":{"3h":0.25},"snow":{"3h":1}},
             {"dt":\(seconds(hoursAfterNoon: 12)),"main":{"temp":270.15},"weather":[{"id":800}],"pop":0}]}
            """
        var both = reply(#"{"dt":\#(seconds(hoursAfterNoon: 0)),"main":{"temp":1}}"#)
        let digestOfOne = both.bodyDigest
        both.second = .reply(reply(list))
        #expect(both.bodyDigest != digestOfOne)

        let forecast = try forecasting("openweather").read(both).data["forecast"]
        let hours = """
            [{"time":"2027-01-15T15:00:00Z","temperature":-1,"rain":1.25,"rain_chance":85,"condition":"sleet"},
             {"time":"2027-01-16T00:00:00Z","temperature":-3,"rain":0,"rain_chance":0,"condition":"clear"}]
            """
        #expect(try forecast?["hours"] == json(hours))
        // The second day has only its first hour.
        #expect(forecast?["days"]?.elements?.count == 1)
    }

    @Test func metNorwayMovesWithTheClockAndAddsNoPeriodTwice() throws {
        func step(_ hours: Int, periods: [Int]) -> String {
            let members = periods.map { #""next_\#($0)_hours":{"details":{"precipitation_amount":\#($0)}}"# }
            return """
                {"time":"\((noon + .seconds(hours * 3600)).wholeSeconds)",
                 "data":{"instant":{"details":{"air_temperature":\(hours)}},\(members.joined(separator: ","))}}
                """
        }
        let steps = [step(1, periods: [1, 6, 12]), step(2, periods: [6, 12]), step(8, periods: [6])]
        let body = """
            {"geometry":{"coordinates":[170,-45]},"properties":{"timeseries":[\(steps.joined(separator: ","))]}}
            """
        let met = try forecasting("met-norway")
        #expect(try met.data(body)["forecast"]?["rain_24h"] == 13)
        let later = try met.read(reply(body, at: noon + .seconds(3700))).data["forecast"]
        #expect(later?["rain_24h"] == 12)
        #expect(later?["days"]?[0]?["date"] == "2027-01-16")
    }
}
