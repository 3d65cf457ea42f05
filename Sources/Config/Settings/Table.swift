import Documents

/// A table of the config with a fixed set of keys. Any other key is reported when it is made.
struct Table {
    let setting: Setting
    private(set) var members: [Setting]
    /// Keys that an unknown one is probably a slip for, so that they are not also reported as missing.
    private var misspelt: [String] = []

    /// What other programs call a key, where the spelling does not lead to it.
    private static let synonyms = [
        "lat": "latitude", "lon": "longitude", "lng": "longitude", "long": "longitude",
        "interval": "every", "poll_interval": "every", "period": "every", "frequency": "every",
    ]

    init(_ setting: Setting, members: [Setting], keys: [String]) {
        self.setting = setting
        self.members = members
        for member in members where !keys.contains(member.name) {
            let synonym = Self.synonyms[member.name.lowercased()]
            let meant = keys.first { $0 == synonym } ?? member.name.nearest(in: keys)
            if let meant { misspelt.append(meant) }
            let listing = keys.count <= 8 ? ": the keys here are \(keys.joined(separator: ", "))" : ""
            let advice = meant.map { ": did you mean \"\($0)\"?" } ?? listing
            setting.source.addMistake(
                "unknown key \"\(member.name.prefix(60))\"\(advice)", at: member.value.keyPosition)
        }
    }

    subscript(key: String) -> Setting? {
        members.first { $0.name == key }
    }

    func has(_ key: String) -> Bool {
        members.contains { $0.name == key }
    }

    /// Whether the key is there, or something close to it.
    func mentions(_ key: String) -> Bool {
        has(key) || misspelt.contains(key)
    }

    @discardableResult
    func required(_ key: String) -> Setting? {
        if !mentions(key) { setting.refuseKey("\"\(key)\" is missing") }
        return self[key]
    }

    /// Refuses whichever of `keys` are there.
    func refuse(_ keys: String..., because cause: @autoclosure () -> String) {
        for member in members where keys.contains(member.name) { member.refuseKey(cause()) }
    }

    /// Refuses the key if it is there, and forgets it, so that nothing more is said of its value.
    mutating func remove(_ key: String, because cause: @autoclosure () -> String) {
        refuse(key, because: cause())
        forget(key)
    }

    mutating func add(_ settings: [Setting]) { members += settings }

    mutating func forget(_ key: String) {
        members.removeAll { $0.name == key }
    }
}
