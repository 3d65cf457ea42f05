import Documents

/// The things that a page describes in JSON-LD, which has many ways to say the same.
final class SchemaGraph {
    /// Those that the page is about, and not those that they mention, such as related products.
    private var mainThings: [JSON] = []
    private var thingsByID: [String: JSON] = [:]
    /// References can lead to the same large thing again and again.
    private var bytesLeft = 64 << 20

    init(_ documents: [JSON]) {
        for document in documents { add(document, depth: 0) }
    }

    /// Whether look-ups have stopped giving anything, since they took too much work.
    var isExhausted: Bool { bytesLeft < 0 }

    func things(ofTypes types: [String]) -> [JSON] {
        let wanted = Set(types.map { $0.lowercased() })
        return mainThings.filter { thing in
            Self.list(thing["@type"]).contains { $0.string.map { wanted.contains(Self.term($0)) } ?? false }
        }
    }

    /// A property's values, with each reference to another thing followed.
    func values(_ property: String, of thing: JSON) -> [JSON] {
        bytesLeft -= 100 + thing.byteCount
        guard !isExhausted else { return [] }
        return Self.list(thing[property]).map { value in
            (Self.isReference(value) ? value["@id"]?.string.flatMap { thingsByID[$0] } : nil) ?? value
        }
    }

    /// A property's first value that is a number or a text that is not blank.
    func text(_ property: String, of thing: JSON) -> String? {
        let scalars = values(property, of: thing).lazy.map { $0["@value"] ?? $0["@id"] ?? $0 }
        return scalars.compactMap { $0.kind == .number ? $0.description : $0.string?.nonBlank }.first
    }

    /// One of schema.org's fixed words, in lower case: `instock`, whether or not it is written as a URL.
    func term(_ property: String, of thing: JSON) -> String? { text(property, of: thing).map(Self.term) }

    private static func term(_ text: String) -> String {
        text.suffix(100).split { "/:#".contains($0) }.last?.lowercased().filter(\.isLetter) ?? ""
    }

    private static func isReference(_ value: JSON) -> Bool {
        value.eachMember.allSatisfy { $0.name == "@id" || $0.name == "@type" }
    }

    private static let mostValues = 100_000

    private static func list(_ value: JSON?) -> [JSON] {
        guard let value else { return [] }
        return value.kind == .array ? Array(value.eachElement.prefix(mostValues)) : [value]
    }

    private func add(_ value: JSON, depth: Int) {
        for thing in Self.list(value) where depth < 4 && mainThings.count < Self.mostValues && !Self.isReference(thing)
        {
            mainThings.append(thing)
            if let id = thing["@id"]?.string, thingsByID[id] == nil { thingsByID[id] = thing }
            for case let inner? in [thing["@graph"], thing["mainEntity"]] { add(inner, depth: depth + 1) }
        }
    }
}
