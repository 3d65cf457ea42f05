import Documents

package enum Units: String, CaseIterable, Sendable {
    case metric
    case imperial
}

/// A unit that weather is measured in.
protocol WeatherUnit: Equatable {
    /// The unit that a service's label stands for.
    init?(label: String)
    /// The unit of a feed's data.
    init(_ units: Units)
    func convert(_ value: Number, toOther unit: Self) -> Number?
}

extension WeatherUnit {
    /// The value in a feed's unit: untouched if it is in that unit already, else to 2 decimals.
    func convert(_ value: Number?, to units: Units) -> Number? {
        guard let value, self != Self(units) else { return value }
        return convert(value, toOther: Self(units))
    }

    /// The unit that a reply states, or `assumed` if it states none.
    static func stated(by label: JSON?, else assumed: Self) throws(PollError) -> Self {
        guard let label = label?.text else { return assumed }
        guard let unit = Self(label: label.lowercased()) else {
            throw PollError(.shape, "the reply uses an unknown unit, \"\(label.line(of: 20))\"")
        }
        return unit
    }
}

enum TemperatureUnit: WeatherUnit {
    case celsius
    case fahrenheit
    case kelvin

    init?(label: String) {
        switch label {
        case "°c", "c", "celsius": self = .celsius
        case "°f", "f", "fahrenheit": self = .fahrenheit
        case "k", "kelvin": self = .kelvin
        default: return nil
        }
    }

    init(_ units: Units) {
        self = units == .metric ? .celsius : .fahrenheit
    }

    /// The scale as hundredths of a degree Fahrenheit, in which all three are whole numbers.
    private var scale: (degree: Number, zero: Number) {
        switch self {
        case .celsius: (180, 3200)
        case .fahrenheit: (100, 0)
        case .kelvin: (180, Number(-45_967))
        }
    }

    func convert(_ value: Number, toOther unit: Self) -> Number? {
        (value * scale.degree + scale.zero - unit.scale.zero).divided(by: unit.scale.degree, places: 2)
    }
}

/// The raw value is in millimetres an hour, in which all four are whole numbers.
enum SpeedUnit: Int, WeatherUnit {
    case metresPerSecond = 3_600_000
    case kilometresPerHour = 1_000_000
    case milesPerHour = 1_609_344
    case knots = 1_852_000

    init?(label: String) {
        switch label {
        case "m/s", "ms": self = .metresPerSecond
        case "km/h", "kmh": self = .kilometresPerHour
        case "mp/h", "mph": self = .milesPerHour
        case "kn", "kt", "knots": self = .knots
        default: return nil
        }
    }

    init(_ units: Units) {
        self = units == .metric ? .metresPerSecond : .milesPerHour
    }

    func convert(_ value: Number, toOther unit: Self) -> Number? {
        (value * Number(rawValue)).divided(by: Number(unit.rawValue), places: 2)
    }
}

/// The raw value is in tenths of a millimetre.
enum RainUnit: Int, WeatherUnit {
    case millimetres = 10
    case inches = 254

    init?(label: String) {
        switch label {
        case "mm": self = .millimetres
        case "inch", "in": self = .inches
        default: return nil
        }
    }

    init(_ units: Units) {
        self = units == .metric ? .millimetres : .inches
    }

    /// Inches get a third decimal, or a light rain would be none.
    func convert(_ value: Number, toOther unit: Self) -> Number? {
        (value * Number(rawValue)).divided(by: Number(unit.rawValue), places: unit == .inches ? 3 : 2)
    }
}
