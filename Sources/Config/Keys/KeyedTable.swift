/// A value that is read from a table with a fixed set of keys.
protocol KeyedTable: Sendable {
    /// The value before any key is read. What it holds for a required key is only a placeholder.
    static var defaults: Self { get }
    static var keys: KeyList<Self> { get }

    /// Checks the keys against each other, and works out what follows from them. Every required key has been read.
    mutating func finish(reading table: Table)
}

extension KeyedTable {
    static func declare(_ keys: [Key<Self>]) -> KeyList<Self> {
        KeyList(keys, defaults: defaults)
    }

    mutating func finish(reading table: Table) {}

    /// Reads a table that may have no other keys.
    static func read(_ setting: Setting) -> Self? {
        setting.table(keys: keys.names).flatMap(read(from:))
    }

    /// Reads its keys from a table that may have others too. Nil if a required key is missing or refused.
    static func read(from table: Table) -> Self? {
        var value = defaults
        guard keys.read(table, into: &value).isComplete else { return nil }
        value.finish(reading: table)
        return value
    }

    var written: [Written.Member] { Self.keys.written(self) }
}
