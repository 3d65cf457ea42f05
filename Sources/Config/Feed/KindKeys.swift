import Feeds

/// The config keys of one kind of feed. A kind that has any conforms in a file of `Kinds`, and is then found through
/// its providers.
protocol KindKeys: KindOptions {
    static var keys: KeyList<Self> { get }

    /// Checks the keys against each other. `provider` is nil when the feed names none that is known.
    mutating func finish(reading table: Table, for provider: (any Provider)?)
}

extension KindKeys {
    static func declare(_ keys: [Key<Self>]) -> KeyList<Self> {
        KeyList(keys, defaults: Self())
    }

    mutating func finish(reading table: Table, for provider: (any Provider)?) {}

    @discardableResult
    static func read(from table: Table, for provider: (any Provider)?) -> Self {
        var options = Self()
        let outcome = keys.read(table, into: &options)
        options.finish(reading: table, for: provider)
        guard let provider else { return options }

        for mistake in options.recipe(for: provider).mistakes {
            if let setting = table[mistake.key] {
                if !outcome.refusedKeys.contains(mistake.key) { setting.refuse(mistake.cause) }
            } else if !table.mentions(mistake.key) {
                // The key is missing, and not just misspelt, which has had its message.
                table.setting.refuseKey(mistake.cause)
            }
        }
        return options
    }

    /// A recipe with these options and no others.
    func recipe(for provider: any Provider) -> Recipe {
        var options = FeedOptions()
        options.ofKind = self
        return Recipe(provider: provider, options: options)
    }

    var written: [Written.Member] { Self.keys.written(self) }

    var digestParts: [StoredDigest.Part] { Self.keys.digestParts(of: self) }

    static var reference: [KeyReference] {
        keys.reference.map { key in
            var key = key
            key.onlyFor = Providers.names { $0.defaultOptions is Self && !$0.unusedKeys.contains(key.name) }
            return key
        }
    }
}
