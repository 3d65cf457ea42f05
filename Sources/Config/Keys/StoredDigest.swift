import Documents

/// The two digests that the store keeps of a feed's config.
///
/// They are a released format. To change what a released key puts in them, or its default, is to give every feed that
/// it concerns a new `initial` event at the next upgrade.
enum StoredDigest: CaseIterable {
    /// Changes when the feed fetches or selects something else, so that its stored data no longer compares.
    case identity
    /// Changes when the same data might be reported differently.
    case rules

    /// The order of the first release's keys. Do not add to it: later keys follow, in the order of their names.
    private static let releasedOrder = [
        "provider", "latitude", "longitude", "place", "units", "language", "base", "symbols", "country", "chart",
        "limit", "artists", "geocoding_url", "url", "unix_socket", "query", "method", "body", "select", "fields",
        "ignore", "lists", "pages", "long_poll", "rules", "confirm", "require",
    ]
    private static let ranks = Dictionary(zip(releasedOrder, 0...)) { first, _ in first }

    /// What one key puts in one digest.
    struct Part {
        /// UTF-8 never has this byte, so no two lists of fields run together alike.
        private static let end: UInt8 = 0xFF

        let digest: StoredDigest
        fileprivate let rank: Int
        let key: String
        fileprivate var bytes: [UInt8] = []

        init(of digest: StoredDigest, key: String, fields: [DigestField]) {
            self.digest = digest
            self.key = key
            rank = ranks[key] ?? .max
            for field in fields {
                bytes += field.name.utf8
                bytes.append(Self.end)
                bytes += field.value.utf8
                bytes.append(Self.end)
            }
        }

        /// One for each field's value.
        var marks: [String] {
            let namesAndValues = bytes.split(separator: Self.end, omittingEmptySubsequences: false)
            return stride(from: 1, to: namesAndValues.count, by: 2).map { position in
                StoredDigest.mark(of: String(decoding: namesAndValues[position], as: UTF8.self))
            }
        }
    }

    /// 32 bits of a digest: enough to notice an edit, and too few to give a key away.
    static func mark(of value: String) -> String { String(Digest(of: Array(value.utf8)).description.suffix(8)) }

    /// The digest of those parts that belong to it, in whatever order they come.
    func make(from parts: [Part]) -> Digest {
        var own = parts.filter { $0.digest == self }
        own.sort { ($0.rank, $0.key) < ($1.rank, $1.key) }
        var bytes: [UInt8] = []
        bytes.reserveCapacity(256)
        for part in own { bytes += part.bytes }
        return Digest(of: bytes)
    }
}

/// A named value in a stored digest.
struct DigestField: Equatable {
    let name: String
    let value: String

    init(_ name: String, _ value: String) {
        self.name = name
        self.value = value
    }

    /// For values whose order and repeats mean nothing.
    static func set(_ name: String, of values: [String]) -> [DigestField] {
        Set(values).sorted().map { DigestField(name, $0) }
    }
}

/// What an edit of a feed's key does to its stored data, and so which digest the key is in.
struct EditEffect<Value>: Sendable {
    typealias Fields = @Sendable (Value) -> [DigestField]

    let digest: StoredDigest
    /// For the manual, if only some edits count.
    private(set) var condition: String?
    private var customFields: Fields?

    /// The feed's data is dropped, and its next poll gives an `initial` event.
    static var startsAfresh: Self { Self(digest: .identity) }

    /// The feed's data is compared again.
    static var changesRules: Self { Self(digest: .rules) }

    /// For a value that has other spellings of the same meaning, or that only counts in part.
    static func startsAfresh(only condition: String? = nil, storing fields: @escaping Fields) -> Self {
        Self(digest: .identity, condition: condition, customFields: fields)
    }

    static func changesRules(storing fields: @escaping Fields) -> Self {
        Self(digest: .rules, customFields: fields)
    }

    func fields(of value: Value, type: ValueType<Value>, key: String) -> [DigestField] {
        if let customFields { return customFields(value) }
        let spellings = type.write(value)?.storedSpellings ?? []
        return spellings.map { DigestField(key, $0) }
    }
}
