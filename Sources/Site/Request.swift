import Platform

/// What a browser asked for, and the addresses of its variations.
struct Request: Sendable {
    /// As the browser wrote it, once it is known to be the site's own.
    let host: String
    /// Of the path.
    let steps: [String]
    private let query: [(name: String, value: String)]

    init(host: String, path: String, query: [(name: String, value: String)]) {
        self.host = host
        steps = path.split(separator: "/").map(String.init)
        self.query = query.filter { !$0.value.isEmpty }
    }

    subscript(name: String) -> String? { query.last { $0.name == name }?.value }

    /// From 1.
    var page: Int { self["page"].flatMap { Int32($0) }.map { max(Int($0), 1) } ?? 1 }

    /// This address with some parameters replaced, or with nil left out.
    func with(_ changes: KeyValuePairs<String, String?>) -> String {
        let kept = query.filter { pair in !changes.contains { $0.key == pair.name } }
        return address(steps, kept.map { ($0.name, $0.value) } + changes.map { ($0.key, $0.value) })
    }
}

/// A place on this site.
func address(_ steps: [String], _ query: [(name: String, value: String?)] = []) -> String {
    let pairs = query.compactMap { name, value in value.map { "\(name.percentEncoded)=\($0.percentEncoded)" } }
    let path = "/" + steps.map(\.percentEncoded).joined(separator: "/")
    return pairs.isEmpty ? path : path + "?" + pairs.joined(separator: "&")
}
