import Documents

package struct LongPoll: Equatable, Sendable {
    package enum Cursor: Equatable, Sendable {
        case header(String)
        case path(JSONPath)
    }

    package var cursor: Cursor
    package var param: String
    package var add = 0
    /// How long the server may hold a request.
    package var wait = Duration.seconds(300)
    /// Whether each reply holds only what is new.
    package var delta = false
    /// Statuses that mean that there is no data.
    package var emptyStatuses: [Int] = []
}

extension LongPoll: KeyedTable {
    static let defaults = LongPoll(cursor: .header(""), param: "")
    static let keys = declare([
        Key(
            "cursor", \.cursor, .cursor, required: true,
            help: "Where a reply says how far it got: `\"header:NAME\"`, or a path, whose last match counts"),
        Key("param", \.param, .token, required: true, help: "The parameter that takes the cursor back"),
        Key(
            "add", \.add, .integer(in: -1_000_000_000...1_000_000_000), help: "Added to the cursor before it is sent"),
        Key(
            "wait", \.wait, .duration(atLeast: .zero),
            help: """
                How long the server may hold a request, on top of `timeout`. It is not sent: tell the server in `query`
                """),
        Key(
            "delta", \.delta, .boolean, edit: .startsAfresh,
            help: "`true` if the server sends only what is new. Each selected item is then reported as `added`"),
        Key(
            "empty", \.emptyStatuses, .list(of: .integer(in: 400...499)),
            help: "Statuses that mean an empty list and no failure, as `[404]` does for a prefix with no keys in Consul"
        ),
    ])
}

extension ValueType where Value == LongPoll.Cursor {
    private static let headerPrefix = "header:"

    fileprivate static var cursor: Self {
        Self(
            read: { setting in
                guard setting.value.text.trimmed.lowercased().hasPrefix(headerPrefix) else {
                    return setting.jsonPath().map { .path($0) }
                }
                guard let text = setting.token() else { return nil }
                let name = String(text.dropFirst(headerPrefix.count)).trimmed
                return name.isHeaderName ? .header(name) : setting.refused(Setting.headerNameRule)
            },
            write: { cursor in
                switch cursor {
                case .header(let name): .text(headerPrefix + name)
                case .path(let path): .path(path)
                }
            })
    }
}
