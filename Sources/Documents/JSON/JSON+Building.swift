extension JSON {
    /// JSON's `null`.
    public static let null = JSON(trusted: Array("null".utf8))
    private static let yes = JSON(trusted: Array("true".utf8))
    private static let no = JSON(trusted: Array("false".utf8))

    /// Creates a string.
    public init(_ value: String) {
        var text: [UInt8] = []
        text.reserveCapacity(value.utf8.count + 2)
        text.appendQuoted(value)
        self.init(trusted: text)
    }

    /// Creates `true` or `false`.
    public init(_ value: Bool) {
        self = value ? Self.yes : Self.no
    }

    /// Creates a whole number.
    public init(_ value: Int) {
        self.init(Int64(value))
    }

    /// Creates a whole number.
    @_disfavoredOverload
    public init(_ value: Int64) {
        self.init(trusted: Array(String(value).utf8))
    }

    /// Creates a number, in plain form unless that would take a great many zeros.
    @_disfavoredOverload
    public init(_ value: Number) {
        self.init(trusted: Array(value.compact.utf8))
    }

    /// Creates an array.
    public init(array elements: some Sequence<JSON>) {
        var text: [UInt8] = []
        text.reserveCapacity(96)
        text.append(.openBracket)
        for element in elements {
            element.append(to: &text)
            text.append(.comma)
        }
        text.close(with: .closeBracket)
        self.init(trusted: text)
    }

    /// Creates an object of the members that are not nil.
    public init(object members: KeyValuePairs<String, JSON?>) {
        self.init(memberCount: members.count, name: { members[$0].key }, value: { members[$0].value })
    }

    /// Creates an object. Of members with one name, the last is kept.
    public init(members: some Sequence<(name: String, value: JSON)>) {
        let members = Array(members)
        self.init(memberCount: members.count, name: { members[$0].name }, value: { members[$0].value })
    }

    private init(memberCount count: Int, name: (Int) -> String, value: (Int) -> JSON?) {
        // With few members, trying each pair is quicker than hashing.
        var lastPositions: [Digest: Int] = [:]
        var size = 2
        for position in 0..<count {
            guard let value = value(position) else { continue }
            size += name(position).utf8.count + value.byteCount + 4
            if count > 24 { lastPositions[Digest(of: name(position))] = position }
        }
        var text: [UInt8] = []
        text.reserveCapacity(size)
        text.append(.openBrace)
        for position in 0..<count {
            guard let member = value(position) else { continue }
            let own = name(position)
            let isRepeatedLater =
                lastPositions.isEmpty
                ? (position + 1..<count).contains { name($0).hasSameBytes(as: own) && value($0) != nil }
                : lastPositions[Digest(of: own)] != position
            if isRepeatedLater { continue }
            text.appendQuoted(own)
            text.append(.colon)
            member.append(to: &text)
            text.append(.comma)
        }
        text.close(with: .closeBrace)
        self.init(trusted: text)
    }
}

extension JSON: ExpressibleByStringInterpolation, ExpressibleByIntegerLiteral, ExpressibleByBooleanLiteral,
    ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
    /// Creates a string.
    public init(stringLiteral value: String) { self.init(value) }

    /// Creates a whole number.
    public init(integerLiteral value: Int) { self.init(value) }

    /// Creates `true` or `false`.
    public init(booleanLiteral value: Bool) { self.init(value) }

    /// Creates an array.
    public init(arrayLiteral elements: JSON...) { self.init(array: elements) }

    /// Creates an object.
    public init(dictionaryLiteral members: (String, JSON)...) {
        self.init(memberCount: members.count, name: { members[$0].0 }, value: { members[$0].1 })
    }
}

// For objects that are written by the thousand, where making a value of each member would cost most of the time.
extension [UInt8] {
    /// Writes a member and a comma, unless the value is nil. The name must need no escape.
    package mutating func appendMember(_ name: StaticString, _ value: JSON?) {
        guard let value else { return }
        append(name: name)
        value.append(to: &self)
        append(.comma)
    }

    package mutating func appendMember(_ name: StaticString, _ value: String?) {
        guard let value else { return }
        append(name: name)
        appendQuoted(value)
        append(.comma)
    }

    package mutating func appendMember(_ name: StaticString, _ value: Int64?) {
        guard let value else { return }
        append(name: name)
        append(contentsOf: String(value).utf8)
        append(.comma)
    }

    private mutating func append(name: StaticString) {
        append(.quote)
        name.withUTF8Buffer { append(contentsOf: $0) }
        append(.quote)
        append(.colon)
    }
}
