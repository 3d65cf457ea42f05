/// The one declaration of a config key, which sets a property of `Root`.
///
/// Reading, hints for unknown keys, `check --print`, what a reload sees as an edit, the stored digests, the man page
/// and the tables in docs/config.md all follow from it. Its default is the property's initial value.
struct Key<Root>: Sendable {
    private(set) var reference: KeyReference
    let isRequired: Bool
    /// Returns false if the value was refused.
    let read: @Sendable (Setting, inout Root) -> Bool
    /// Nil leaves the key out.
    private(set) var write: @Sendable (Root) -> Written?
    /// What it puts in a stored digest.
    let digestFields: @Sendable (Root, StoredDigest) -> [DigestField]

    var name: String { reference.name }
}

extension Key {
    /// - Parameters:
    ///   - defaultText: How the manual words the default, where the property's initial value does not say it.
    ///   - edit: What an edit of the key does to a feed's stored data. By default, nothing.
    ///   - help: Markdown, with no full stop at the end.
    init<Value>(
        _ name: String, _ property: WritableKeyPath<Root, Value> & Sendable, _ type: ValueType<Value>,
        required: Bool = false, default defaultText: String? = nil, edit: EditEffect<Value>? = nil, help: String
    ) {
        self.init(
            name, type, required: required, defaultText: defaultText, edit: edit, help: help,
            get: { $0[keyPath: property] }, set: { $0[keyPath: property] = $1 })
    }

    /// A key whose property is nil until it is set.
    init<Value>(
        _ name: String, _ property: WritableKeyPath<Root, Value?> & Sendable, _ type: ValueType<Value>,
        required: Bool = false, default defaultText: String? = nil, edit: EditEffect<Value>? = nil, help: String
    ) {
        self.init(
            name, type, required: required, defaultText: defaultText, edit: edit, help: help,
            get: { $0[keyPath: property] }, set: { $0[keyPath: property] = $1 })
    }

    private init<Value>(
        _ name: String, _ type: ValueType<Value>, required: Bool, defaultText: String?, edit: EditEffect<Value>?,
        help: String, get: @escaping @Sendable (Root) -> Value?, set: @escaping @Sendable (inout Root, Value) -> Void
    ) {
        reference = KeyReference(name: name, help: help, isSecret: type.isSecret, innerKeys: type.innerKeys)
        reference.defaultText = defaultText ?? (required ? "Required" : nil)
        reference.digest = edit?.digest
        reference.afreshCondition = edit?.condition
        isRequired = required
        read = { setting, root in
            guard let value = type.read(setting) else { return false }
            set(&root, value)
            return true
        }
        write = { get($0).flatMap(type.write) }
        digestFields = { root, digest in
            guard let value = get(root) else { return [] }
            let inner = type.innerFields?(value, digest) ?? []
            guard let edit, edit.digest == digest else { return inner }
            return edit.fields(of: value, type: type, key: name) + inner
        }
    }

    /// For a key whose printed value depends on more than its own property.
    func printed(as write: @escaping @Sendable (Root) -> Written?) -> Key {
        var key = self
        key.write = write
        return key
    }

    /// For a key that would be a mistake beside some other, and so must not be printed then.
    func omitted(when isIdle: @escaping @Sendable (Root) -> Bool) -> Key {
        printed { [write] root in isIdle(root) ? nil : write(root) }
    }

    /// For a feed's key that is a mistake with any other provider.
    func only(for providers: [String]) -> Key {
        var key = self
        key.reference.onlyFor = providers
        return key
    }

    /// For a feed's key that the manual lists apart from those declared around it.
    func listed(under topic: FeedTopic) -> Key {
        var key = self
        key.reference.topic = topic
        return key
    }
}
