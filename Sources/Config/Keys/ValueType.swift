import Documents
import Timekeeping

/// How one type of value is read from the config, and written back.
struct ValueType<Value>: Sendable {
    /// Returns nil only after it has recorded a mistake.
    let read: @Sendable (Setting) -> Value?
    /// Nil leaves the key out.
    let write: @Sendable (Value) -> Written?
    var isSecret = false
    /// For a table, or a list of them: its own keys, and what they put in a stored digest.
    var innerKeys: [KeyReference] = []
    var innerFields: (@Sendable (Value, StoredDigest) -> [DigestField])?
}

// MARK: Text

extension ValueType where Value == String {
    /// Text with a reader of its own.
    static func text(_ read: @escaping @Sendable (Setting) -> String?) -> Self {
        Self(read: read, write: { .text($0) })
    }

    static var line: Self { text { $0.line() } }
    static var token: Self { text { $0.token() } }
    static var filePath: Self { text { $0.filePath() } }
    static var socketPath: Self { text { $0.socketPath() } }
    static var pemFile: Self { text { $0.pemFile() } }
    static var budgetName: Self { text { $0.source.context.budgets.resolve($0) } }

    static func oneOf(_ words: [String]) -> Self {
        text { $0.choice(of: words) }
    }
}

extension ValueType where Value: CaseIterable & RawRepresentable<String> & SendableMetatype {
    /// One of the cases of an enum.
    static var word: Self { Self(read: { $0.choice(Value.self) }, write: { .text($0.rawValue) }) }
}

extension ValueType where Value == JSONPath {
    static var path: Self { Self(read: { $0.jsonPath() }, write: { .path($0) }) }
}

// MARK: Quantities

extension ValueType where Value == Bool {
    static var boolean: Self { Self(read: { $0.boolean() }, write: { .boolean($0) }) }
}

extension ValueType where Value == Int {
    static func integer(in range: ClosedRange<Int>) -> Self {
        Self(read: { $0.integer(in: range) }, write: { .integer($0) })
    }

    /// A number of bytes.
    static func size(atMost most: Int) -> Self {
        Self(read: { $0.size(atMost: most) }, write: { .text(ByteSize.text($0)) })
    }
}

extension ValueType where Value == Number {
    static var number: Self { Self(read: { $0.number() }, write: { .number($0) }) }
}

extension ValueType where Value == Duration {
    static var duration: Self { duration(atLeast: .milliseconds(1)) }

    static func duration(atLeast least: Duration) -> Self {
        Self(read: { $0.duration(atLeast: least) }, write: { .text($0.brief) })
    }
}

// MARK: Secrets

extension ValueType where Value == Secret {
    /// Exactly as given.
    static var secret: Self { Self(read: { $0.secret() }, write: { .masked($0) }, isSecret: true) }

    /// A key or a token, without space around it.
    static var secretLine: Self { Self(read: { $0.secretLine() }, write: { .masked($0) }, isSecret: true) }

    static var secretURL: Self {
        Self(read: { $0.secretURL() }, write: { .secret($0, shown: \.printableURL) }, isSecret: true)
    }
}

extension ValueType where Value == [NamedSecret] {
    static var headers: Self { Self(read: { $0.headers() }, write: { maskedTable($0) }, isSecret: true) }
    static var query: Self { Self(read: { $0.query() }, write: { maskedTable($0) }, isSecret: true) }
    static var variables: Self { Self(read: { $0.variables() }, write: { maskedTable($0) }, isSecret: true) }

    private static func maskedTable(_ members: [NamedSecret]) -> Written? {
        members.isEmpty ? nil : .table(members.map { ($0.name, .masked($0.value)) })
    }
}

// MARK: Lists and tables

extension ValueType {
    /// A list that is the same empty as left out.
    static func list<Item>(of item: ValueType<Item>) -> Self where Value == [Item] {
        Self(
            read: { $0.items.compactMap(item.read) },
            write: { $0.isEmpty ? nil : .list($0.compactMap(item.write)) })
    }

    /// A list that may not be empty, since that could mean nothing as well as everything.
    static func nonEmptyList<Item>(of item: ValueType<Item>) -> Self where Value == [Item] {
        Self(
            read: { setting in
                let items = setting.nonEmptyItems.compactMap(item.read)
                return items.isEmpty ? nil : items
            },
            write: { .list($0.compactMap(item.write)) })
    }
}

extension ValueType where Value == Set<String> {
    static func nonEmptySet(of item: ValueType<String>) -> Self {
        let list = ValueType<[String]>.nonEmptyList(of: item)
        return Self(read: { list.read($0).map(Set.init) }, write: { list.write($0.sorted()) })
    }
}

extension ValueType where Value: KeyedTable {
    static var table: Self {
        Self(
            read: { Value.read($0) }, write: { .table($0.written) }, innerKeys: Value.keys.reference,
            innerFields: { Value.keys.digestFields(of: $0, in: $1) })
    }
}
