import Documents

package struct Pages: Equatable, Sendable {
    package enum Next: Equatable, Sendable {
        /// The `Link` header's `rel=next`.
        case link
        /// A URL in the reply, or a token if there is a `param`.
        case path(JSONPath)
        /// The next number, until a page is empty.
        case number
    }

    package var next: Next
    package var param: String?
    package var start = 1
    package var step = 1
    package var max = 100

    /// For pages by number, the query that asks for one. The first has the index 0.
    package func query(forPageAt index: Int) -> [(String, String)] {
        guard next == .number, let param else { return [] }
        return [(param, String(start + index * step))]
    }
}

extension Pages: KeyedTable {
    static let defaults = Pages(next: .number)
    static let keys = declare([
        Key(
            "next", \.next, .nextPage, default: "By number",
            help: "`\"link\"` for the `Link` header's `rel=next`, or the path of the next page's URL in the reply"),
        Key(
            "param", \.param, .token,
            help: "The parameter that takes the token which `next` finds. Without `next`, it takes the page's number"),
        Key("start", \.start, .integer(in: 0...1_000_000_000), default: "`1`", help: "The first page's number")
            .omitted { $0.next != .number },
        Key(
            "step", \.step, .integer(in: 1...1_000_000_000), default: "`1`",
            help: "What each page adds to it. For an offset, the number of items on a page"
        ).omitted { $0.next != .number },
        Key("max", \.max, .integer(in: 1...100_000), help: "The poll fails if there are more pages"),
    ])

    func finish(reading table: Table) {
        if table.mentions("next") {
            table.refuse("start", "step", because: "has no effect with next, where each page leads to the next")
        } else if !table.mentions("param") {
            table.setting.refuseKey("give next, or for pages by number, param")
        }
        if next == .link {
            table.refuse("param", because: "has no effect with next = \"link\", which gives a whole URL")
        }
    }

    /// What its keys put in a feed's identity.
    var storedFields: [DigestField] {
        var fields = [DigestField("pages", String(max))]
        if case .path(let path) = next { fields.append(DigestField("next", path.normalSpelling)) }
        if let param { fields.append(DigestField("param", param)) }
        if next == .number { fields += [DigestField("start", String(start)), DigestField("step", String(step))] }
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
                case .number: nil
                }
            })
    }
}
