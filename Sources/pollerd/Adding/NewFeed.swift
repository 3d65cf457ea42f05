import Documents
import HTTP

/// A feed's table, before it is written.
struct NewFeed {
    /// Its name, unless that is taken or the user gives another.
    var name: String
    let provider: String
    var url: WebAddress?
    /// More lines of TOML.
    var lines: [String] = []
    /// Text from outside, for a comment above the table.
    var title: String?

    /// The file beside the table that holds the URL, if that seems to have a secret in it.
    var secretFile: String? { url?.mayHoldSecret == true ? name + ".url" : nil }

    var table: String {
        var all: [String] = []
        if let title { all.append("# " + Self.comment(title)) }
        all.append("[feeds.\(name.contains(".") ? Self.quoted(name) : name)]")
        all.append("provider = \(Self.quoted(provider))")
        if let secretFile {
            all.append("url = { file = \(Self.quoted(secretFile)) }")
        } else if let url {
            all.append("url = \(Self.quoted(url.text))")
        }
        return (all + lines).joined(separator: "\n")
    }

    /// TOML has all the escapes that JSON is written with.
    static func quoted(_ text: String) -> String { JSON(text).description }

    private static func comment(_ text: String) -> String {
        String(String.UnicodeScalarView(text.printable.unicodeScalars.prefix(200))).trimmed
    }
}

extension NewFeed {
    static func weather(at place: String) -> NewFeed {
        let town = String(place.prefix { $0 != "," })
        let lines = [
            "place = \(quoted(place))", "forecast = true", #"rules = [{ path = "temperature", min_change = 1 }]"#,
            #"alerts = ["frost", "rain"]"#,
        ]
        return NewFeed(name: FeedNames.name(from: town) ?? "weather", provider: "open-meteo", lines: lines)
    }

    static func rates(from base: String, to symbols: [String]) -> NewFeed {
        let lines = ["base = \(quoted(base))", "symbols = [\(symbols.map(quoted).joined(separator: ", "))]"]
        let name = symbols.count == 1 ? "\(base)-\(symbols[0])" : base
        return NewFeed(name: name.lowercased(), provider: "ecb", lines: lines)
    }
}
