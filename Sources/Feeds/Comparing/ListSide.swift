import Documents

/// One version of a list.
final class ListSide {
    let site: Site
    let items: JSON.Items
    /// The items that need comparing. Those around them are the same in both versions, and have no notes.
    var middle: Range<Int>
    /// For each item of the middle in a keyed list, how many up to and including it have its key.
    var occurrences: [Int32] = []
    /// Whether it is a list as reported under `confirm`, whose items may be from different polls.
    var mayLag = false
    private(set) var key: ItemKey?
    /// An inferred key may be another at the next poll, so neither paths nor a window's memory depend on it.
    private var isKeyInferred = false
    /// For the items from `firstHashed` on, the hash of each one's key if it has one.
    private(set) var keyHashes: [UInt64?] = []
    /// All that is kept of those once the items are paired.
    private var haveKey: [Bool] = []
    private var firstHashed = 0

    init(_ site: Site) {
        self.site = site
        items = site.value.items
        middle = items.indices
    }

    func setKey(_ key: ItemKey?, for positions: Range<Int>, isInferred: Bool = false) {
        self.key = key
        isKeyInferred = isInferred
        keyHashes = key?.hashes(of: items, at: positions) ?? []
        firstHashed = positions.lowerBound
    }

    func dropKeyHashes() {
        haveKey = keyHashes.map { $0 != nil }
        keyHashes = []
    }

    subscript(index: Int) -> Site { site.item(index, items[index]) }

    /// For an item of the middle.
    func crumb(_ index: Int) -> Crumb {
        guard let key, !isKeyInferred, haveKey[index - firstHashed] else {
            return .indexed(item: items[index], index: index, key: key)
        }
        return .keyed(item: items[index], key: key, occurrence: Int(occurrences[index - middle.lowerBound]))
    }

    /// A name for the item that holds from poll to poll, and is short enough to store.
    func identity(_ index: Int) -> String {
        guard !isKeyInferred, let segment = key?.segment(for: items[index]) else {
            return Digest(of: self[index].audible.normalized.bytes).description
        }
        return segment.utf8.count <= 200 ? segment : Digest(of: segment).description
    }

    var contentHashes: [UInt64] { middle.map { self[$0].audible.semanticHash } }

    /// An item that lacks the key is known by its content.
    var identityHashes: [UInt64] {
        middle.map { index in
            let keyHash = key == nil ? nil : keyHashes[index - firstHashed]
            return keyHash ?? ~self[index].audible.semanticHash
        }
    }
}

extension JSON {
    /// The one spelling of this value: members in order of name, and numbers in their shortest form.
    fileprivate var normalized: JSON {
        if let elements { return JSON(array: elements.map(\.normalized)) }
        guard let members else { return number.map { JSON($0) } ?? self }
        return JSON(members: members.sorted { $0.name < $1.name }.map { (name: $0.name, value: $0.value.normalized) })
    }
}
