/// The keys of one table, in the order in which `check --print` and the manual give them.
struct KeyList<Root: Sendable>: Sendable {
    private let keys: [Key<Root>]
    /// What the table is when no key is set.
    private let defaults: Root?
    let names: [String]
    private let digestKeys: [DigestKey]

    /// A key in one of the stored digests, with what its default would put there.
    private struct DigestKey {
        let key: Key<Root>
        let digest: StoredDigest
        let defaultFields: [DigestField]
    }

    init(_ keys: [Key<Root>], defaults: Root? = nil) {
        self.keys = keys
        self.defaults = defaults
        names = keys.map(\.name)
        digestKeys = StoredDigest.allCases.flatMap { digest in
            keys.filter { $0.reference.isIn(digest) }.map { key in
                DigestKey(key: key, digest: digest, defaultFields: defaults.map { key.digestFields($0, digest) } ?? [])
            }
        }
    }

    /// Sets what the table gives, and reports each mistake in it.
    @discardableResult
    func read(_ table: Table, into root: inout Root) -> ReadOutcome {
        var outcome = ReadOutcome()
        for key in keys {
            guard let setting = key.isRequired ? table.required(key.name) : table[key.name] else {
                if key.isRequired { outcome.isComplete = false }
                continue
            }
            if key.read(setting, &root) { continue }
            outcome.refusedKeys.append(key.name)
            if key.isRequired { outcome.isComplete = false }
        }
        return outcome
    }

    func written(_ root: Root) -> [Written.Member] {
        keys.compactMap { key in key.write(root).map { (key.name, $0) } }
    }

    /// What a table at the top of a feed puts in the stored digests.
    func digestParts(of root: Root) -> [StoredDigest.Part] {
        digestKeys.compactMap { entry in
            fields(of: entry, in: root).map { StoredDigest.Part(of: entry.digest, key: entry.key.name, fields: $0) }
        }
    }

    /// What a table inside a key puts in a stored digest, in the order of its keys.
    func digestFields(of root: Root, in digest: StoredDigest) -> [DigestField] {
        digestKeys.filter { $0.digest == digest }.flatMap { fields(of: $0, in: root) ?? [] }
    }

    /// Nil for a key at its default, so that a new key changes no digest until it is set.
    private func fields(of entry: DigestKey, in root: Root) -> [DigestField]? {
        let fields = entry.key.digestFields(root, entry.digest)
        return fields.isEmpty || fields == entry.defaultFields ? nil : fields
    }

    var reference: [KeyReference] {
        keys.map { key in
            var reference = key.reference
            if reference.defaultText == nil, let written = defaults.flatMap(key.write) {
                reference.defaultText = "`\(written.toml(showing: .masks))`"
            }
            return reference
        }
    }
}

struct ReadOutcome {
    /// Whether every required key has a value.
    var isComplete = true
    var refusedKeys: [String] = []
}
