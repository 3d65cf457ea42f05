import Documents
import HTTP
import Testing
import Timekeeping

@testable import Engine
@testable import Store

/// An Open-Meteo reply for the hour `now`, in a place that is two hours ahead of UTC.
private func forecast(at now: Int, temperature: (Int) -> Int, rain: (Int) -> String, chance: Int) -> JSON {
    func seconds(_ hour: Int) -> JSON { JSON(Rig.epoch.milliseconds / 1000 + Int64(hour) * 3600) }
    let hours = now...now + 24
    return [
        "utc_offset_seconds": 7200,
        "current": ["time": seconds(now), "temperature_2m": JSON(temperature(now))],
        "hourly": [
            "time": JSON(array: hours.map(seconds)),
            "temperature_2m": JSON(array: hours.map { JSON(temperature($0)) }),
            "precipitation": JSON(array: hours.map { Number(rain($0)).map { JSON($0) } ?? .null }),
            "precipitation_probability": JSON(array: hours.map { _ in JSON(chance) }),
        ],
    ]
}

private func weather(_ more: String = "") -> String {
    """
    [feeds.it]
    provider = "open-meteo"
    url = "http://weather.test/"
    latitude = 60
    longitude = 25
    every = "30m"
    forecast = true
    alerts = ["frost", "rain"]
    \(more)

    """
}

extension Rig {
    fileprivate var hour: Int { Int((trueTime - Rig.epoch).milliseconds / 3_600_000) }
}

@Suite struct SimulatedMonthTests {
    @Test func theRainAlertDoesNotFlapOnAForecastThatWavers() throws {
        let rig = try Rig(weather())
        // Each run of the forecast changes its mind about the hours from 13:00 to 18:00 UTC.
        rig.answer = { [unowned rig] _ in
            let amount = ["0.3", "0", "0.1", "0.4", "0", "0"][rig.calls.count % 6]
            let rain = { (hour: Int) in (13...18).contains(hour) ? amount : "0" }
            return .success(.json(forecast(at: rig.hour, temperature: { _ in 9 }, rain: rain, chance: 40)))
        }
        rig.advance(by: .days(1))
        #expect(try rig.alertNews() == ["+rain", "-rain"])
        #expect(try rig.events().first { $0.type == .alert }?.summary.hasPrefix("it: rain at 15:00, 0.") == true)
    }

    @Test(arguments: [1, 2] as [UInt64])
    func aMonthWithKillsAndReloadsGivesEachAlertOnce(seed: UInt64) throws {
        // Frost every tenth night, rain every fifth afternoon, and a rate that makes a new high on every seventh day.
        let temperature = { (hour: Int) in hour % 240 == 100 ? -4 : 5 }
        let rain = { (hour: Int) in (62...64).contains(hour % 120) ? "1.5" : "0" }
        let rate = { (hour: Int) in hour % 168 == 150 ? 200 + hour : 100 - hour % 5 }
        func config(_ edit: Int) -> String {
            let high = #"alerts = [{ name = "high", when = "v > max(past(v, '30d'))" }]"#
            let timeout = #"timeout = "\#(20 + edit % 9)s""#
            return weather(timeout) + feed(named: "rate", #"every = "15m""#, high, timeout)
        }
        let rig = try Rig(config(0), storeID: Int(seed))
        rig.answer = { [unowned rig] request in
            guard request.url.host == "weather.test" else { return .success(.json(["v": JSON(rate(rig.hour))])) }
            return .success(.json(forecast(at: rig.hour, temperature: temperature, rain: rain, chance: 30)))
        }
        for _ in 0..<seed { _ = rig.random() }
        var kills = 0
        while rig.hour < 30 * 24 {
            rig.advance(by: .seconds(Int(rig.random() % 30_000)))
            switch rig.random() % 3 {
            case 0:
                try rig.reload(config(rig.calls.count))
                continue
            case 1:
                // The kill comes with a poll's commit under way.
                rig.stallDisk()
                rig.advance(by: .minutes(16))
            default:
                break
            }
            kills += 1
            try rig.restart(after: .seconds(Int(rig.random() % 60)))
        }
        #expect(kills > 50)
        func spells(of name: String, _ count: Int) -> [String] {
            (0..<count).flatMap { _ in ["+\(name)", "-\(name)"] }
        }
        #expect(try rig.alertNews().filter { $0.hasSuffix("frost") } == spells(of: "frost", 3))
        #expect(try rig.alertNews().filter { $0.hasSuffix("rain") } == spells(of: "rain", 6))
        #expect(try rig.alertNews(of: "rate") == spells(of: "high", 4))
    }
}
