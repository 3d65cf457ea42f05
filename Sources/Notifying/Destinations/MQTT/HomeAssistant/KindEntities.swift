import Documents
import Feeds

/// What the kind of a feed says of its values: their names, units and device classes, and which are worth showing.
struct KindEntities {
    let data: JSON
    let recipe: Recipe

    private struct Quantity {
        let name: String
        let deviceClass: String
        let metric: String
        var imperial: String?
        var stateClass: String?
    }

    private static let weather: [[String]: Quantity] = [
        ["temperature"]: temperature("Temperature", stateClass: "measurement"),
        ["feels_like"]: temperature("Feels like", stateClass: "measurement"),
        ["humidity"]: Quantity(name: "Humidity", deviceClass: "humidity", metric: "%", stateClass: "measurement"),
        ["pressure"]: Quantity(
            name: "Pressure", deviceClass: "atmospheric_pressure", metric: "hPa", stateClass: "measurement"),
        ["wind_speed"]: Quantity(
            name: "Wind speed", deviceClass: "wind_speed", metric: "m/s", imperial: "mph", stateClass: "measurement"),
        ["wind_direction"]: Quantity(
            name: "Wind direction", deviceClass: "wind_direction", metric: "°", stateClass: "measurement_angle"),
        // A forecast is no measurement, and has no place in the statistics.
        ["forecast", "low_24h"]: temperature("Low in 24 hours"),
        ["forecast", "high_24h"]: temperature("High in 24 hours"),
        ["forecast", "rain_3h"]: rain("Rain in 3 hours"),
        ["forecast", "rain_24h"]: rain("Rain in 24 hours"),
    ]
    private static let rainAt = ["forecast", "rain_at"]

    private static func temperature(_ name: String, stateClass: String? = nil) -> Quantity {
        Quantity(name: name, deviceClass: "temperature", metric: "°C", imperial: "°F", stateClass: stateClass)
    }

    private static func rain(_ name: String) -> Quantity {
        Quantity(name: name, deviceClass: "precipitation", metric: "mm", imperial: "in")
    }

    private var kind: FeedKind { recipe.provider.kind }

    func leavesOut(_ path: [String]) -> Bool {
        switch kind {
        case .weather: path.count > 1 && path[0] == "forecast" && Self.weather[path] == nil
        case .rates: path == ["base"]
        case .prices: path == ["currency"]
        default: false
        }
    }

    func describing(_ plain: Entity, at path: [String]) -> Entity {
        guard plain.state.kind == .number else { return plain }
        var entity = plain
        if kind == .weather, let quantity = Self.weather[path] {
            let isImperial = recipe.options[WeatherOptions.self].units == .imperial
            entity = plain.named(quantity.name)
            entity.deviceClass = quantity.deviceClass
            entity.unit = isImperial ? quantity.imperial ?? quantity.metric : quantity.metric
            entity.stateClass = quantity.stateClass
        } else if kind == .rates, path.count == 2, path[0] == "rates" {
            entity = plain.named("\(recipe.options[RatesOptions.self].base) to \(path[1])")
            entity.unit = String(path[1].printable.prefix(16))
        } else if kind == .prices, path.count == 2, path[0] == "prices" {
            entity = plain.named(path[1])
            entity.unit = recipe.options[PricesOptions.self].currency
        } else if kind == .warnings, path == ["items"] {
            entity = plain.named("Warnings")
        }
        return entity
    }

    /// Those that are not simply a value in the data. The first item of a list is the gravest, or the best placed.
    var extras: [Entity] {
        let first = data["items"]?[0]
        if kind == .weather, let forecast = data["forecast"] {
            var entity = Entity(.data, path: Self.rainAt).named("Next rain").showing(text: forecast["rain_at"]?.string)
            entity.deviceClass = "timestamp"
            return [entity]
        }
        if kind == .warnings {
            let level = first?["level"]?.string ?? "none"
            return [Entity(.data, path: ["items", "level"]).named("Level").showing(text: level)]
        }
        guard recipe.readsChart else { return [] }
        return [Entity(.data, path: ["items", "rank"]).named("Best rank").showing(number: first?["rank"])]
    }

    /// The values that the config asks for, though the data may lack them for a while.
    var expectedPaths: [[String]] {
        guard kind == .weather, recipe.options[WeatherOptions.self].forecast else { return [] }
        return Self.weather.keys.filter { $0.first == "forecast" } + [Self.rainAt]
    }
}
