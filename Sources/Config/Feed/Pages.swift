import Documents

package struct Pages: Equatable, Sendable {
    package enum Next: Equatable, Sendable {
        /// The `Link` header's `rel=next`.
        case link
        /// A URL in the reply, or a token if there is a `param`.
        case path(JSONPath)
    }

    package var next: Next
    package var param: String?
    package var max = 100
}

extension Pages: KeyedTable {
    static let defaults = Pages(next: .link)
    static let keys = declare([
        Key(
            "next", \.next, .nextPage, required: true,
            help: "`\"link\"` for the `Link` header's `rel=next`, or the path of the next page's URL in the reply"),
        Key("param", \.param, .token, help: "With it, `next` finds a token, which is sent as this parameter"),
        Key("max", \.max, .integer(in: 1...100_000), help: "The poll fails if there are more pages"),
    ])

    func finish(reading table: Table) {
        if next == .link {
            table.refuse("param", because: "has no effect with next = \"link\", which gives a whole URL")
        }
    }

    /// What `max`, `next` and `param` put in a feed's identity. Any other key declares its own `edit`.
    var storedFields: [DigestField] {
        var fields = [DigestField("pages", String(max))]
        if case .path(let path) = next { fields.append(DigestField("next", path.normalSpelling)) }
        if let param { fields.append(DigestField("param", param)) }
        return fields
    }
}

extension ValueType where Value == Pages.Next {
    fileprivate static var nextPage: Self {
        Self(
            read: { setting in
                if setting.value.text.trimmed.lowercased() == "link" { return .link }
                return setting.jsonPath().map { .path($0) }
            },
            write: { next in
                switch next {
                case .link: .text("link")
                case .path(let path): .path(path)
                }
            })
    }
}
