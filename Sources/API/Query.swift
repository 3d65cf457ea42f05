import Documents
import Timekeeping

/// A request's parameters. An empty one counts as absent, and one that the route does not know is refused.
struct Query {
    private let pairs: [(name: String, value: String)]

    init(_ pairs: [(name: String, value: String)], knowing names: [String]) throws(Problem) {
        if let unknown = pairs.first(where: { !$0.name.isEmpty && !names.contains($0.name) })?.name {
            let known = names.isEmpty ? "This route takes none." : "This route takes \(names.joined(separator: ", "))."
            throw Problem(400, "There is no parameter \(JSON(unknown)). \(known)")
        }
        self.pairs = pairs.filter { !$0.value.isEmpty }
    }

    subscript(name: String) -> String? { pairs.last { $0.name == name }?.value }

    /// The values of a parameter that is repeated, or has commas.
    func list(_ name: String) -> [String]? {
        let values = pairs.filter { $0.name == name }.flatMap { $0.value.split(separator: ",").map(String.init) }
        return values.isEmpty ? nil : values
    }

    func required(_ name: String) throws(Problem) -> String {
        guard let value = self[name] else { throw Problem(400, "The parameter \(name) is needed.") }
        return value
    }

    func integer(_ name: String, atLeast least: Int64) throws(Problem) -> Int64? {
        try value(name, expecting: "a whole number from \(least)") { Int64($0).flatMap { $0 >= least ? $0 : nil } }
    }

    func duration(_ name: String) throws(Problem) -> Duration? {
        try value(name, expecting: "a duration, such as 30s") { try? Duration(parsing: $0) }
    }

    func time(_ name: String) throws(Problem) -> Timestamp? {
        try value(name, expecting: "an RFC 3339 time, a date, or an age such as 2h") { text in
            // The + of an offset arrives as a space unless the client has escaped it.
            Timestamp(rfc3339: String(text.map { $0 == " " ? "+" : $0 }))
                ?? (try? Duration(parsing: text)).map { .now - $0 } ?? Timestamp(lenient: text)
        }
    }

    private func value<Value>(_ name: String, expecting form: String, _ parse: (String) -> Value?) throws(Problem)
        -> Value?
    {
        guard let text = self[name] else { return nil }
        guard let value = parse(text) else {
            throw Problem(400, "The parameter \(name) must be \(form), not \(JSON(text)).")
        }
        return value
    }
}
