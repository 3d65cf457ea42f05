/// What each `{NAME}` of a `for_each` stands for in one of its feeds.
final class Placeholders {
    private let replacements: [(placeholder: [UInt8], value: String)]

    init(_ values: [(name: String, value: String)]) {
        replacements = values.map { (Array("{\($0.name)}".utf8), $0.value) }
    }

    /// Any other braces stay, and so do those in a value that is put in.
    func fill(_ text: some Collection<UInt8>) -> String {
        var result: [UInt8] = []
        var rest = text[...]
        while let brace = rest.firstIndex(of: UInt8(ascii: "{")) {
            result += rest[..<brace]
            rest = rest[brace...]
            let found = replacements.first { rest.starts(with: $0.placeholder) }
            result += (found?.value ?? "{").utf8
            rest = rest.dropFirst(found?.placeholder.count ?? 1)
        }
        result += rest
        return String(decoding: result, as: UTF8.self)
    }
}
