import Documents

/// One version of a list.
struct ListSide {
    let site: Site
    let items: JSON.Items
    /// The items that need comparing. Those around them are the same in both versions, and have no notes.
    fileprivate(set) var middle: Range<Int>
    private(set) var key: String?
    /// For the items from `firstHashed` on, the hash of each one's key if it has one.
    fileprivate private(set) var keyHashes: [UInt64?] = []
    private var firstHashed = 0
    /// For each item of the middle in a keyed list, how many up to and including it have its key.
    fileprivate var occurrences: [Int] = []

    fileprivate init(_ site: Site) {
        self.site = site
        items = site.value.items
        middle = items.indices
    }

    fileprivate mutating func setKey(_ key: String?, for positions: Range<Int>) {
        self.key = key
        keyHashes = key.map { items.keyHashes($0, of: positions) } ?? []
        firstHashed = positions.lowerBound
    }

    subscript(index: Int) -> Site { site.item(index, items[index]) }

    func crumb(_ index: Int) -> Crumb {
        guard let key, items[index].key(key) != nil else { return .indexed(item: items[index], index: index) }
        return .keyed(item: items[index], key: key, occurrence: occurrences[index - middle.lowerBound])
    }

    /// A name for the item that holds from poll to poll, and is short enough to store.
    func identity(_ index: Int) -> String {
        guard let key, let value = items[index].key(key) else {
            return Digest(of: self[index].audible.normalized.bytes).description
        }
        let segment = Pointer.segment(key: key, value: value, occurrence: 1)
        return segment.utf8.count <= 200 ? segment : Digest(of: segment).description
    }

    fileprivate var contentHashes: [UInt64] { middle.map { self[$0].audible.semanticHash } }

    /// An item that lacks the key is known by its content.
    fileprivate var identityHashes: [UInt64] {
        middle.map { index in (key == nil ? nil : keyHashes[index - firstHashed]) ?? ~self[index].audible.semanticHash }
    }
}

/// Which item of the old list each item of the new one is.
///
/// Items are told apart by 64-bit hashes with a random seed. Paired items are compared afterwards,
/// so a collision could word a change oddly but not hide it.
struct ListPairing {
    private(set) var old: ListSide
    private(set) var new: ListSide
    let rule: ListRule?
    /// For each item of the new middle, its position in the old middle.
    private var origins: [Int?] = []
    /// Whether items are known by their place among the others, and not by a key or their content.
    private(set) var isSequence = false

    var isRanked: Bool { rule?.ranked == true }
    var isWindow: Bool { rule?.window == true }

    init(_ oldSite: Site, _ newSite: Site, note: Note?) {
        (old, new) = (ListSide(oldSite), ListSide(newSite))
        rule = newSite.scope.list ?? oldSite.scope.list
        trim(sparing: note)
        guard !old.middle.isEmpty || !new.middle.isEmpty else { return }
        chooseKey()
        isSequence = new.key == nil && !isRanked && !isWindow
        if isSequence { pairAsSequence() } else { pairByIdentity() }
    }

    func origin(of index: Int) -> Int? {
        origins[index - new.middle.lowerBound].map { $0 + old.middle.lowerBound }
    }

    /// The indices of the old items that the new list lacks.
    var leavers: [Int] {
        var stays = [Bool](repeating: false, count: old.middle.count)
        for case let origin? in origins { stays[origin] = true }
        return old.middle.filter { !stays[$0 - old.middle.lowerBound] }
    }

    private mutating func trim(sparing note: Note?) {
        var noted: [Int] = []
        for case (.index(let index), _) in note?.children ?? [:] { noted.append(index) }
        let shorter = min(old.items.count, new.items.count)
        let prefixLimit = min(shorter, noted.min() ?? shorter)
        var prefix = 0
        while prefix < prefixLimit, old.items.isIdentical(at: prefix, to: new.items, at: prefix) { prefix += 1 }

        // In a ranked list, the same tail may have other ranks.
        let floor = isRanked ? old.items.count : noted.max() ?? -1
        var (oldEnd, newEnd) = (old.items.count, new.items.count)
        while min(oldEnd, newEnd) > prefix, oldEnd - 1 > floor,
            old.items.isIdentical(at: oldEnd - 1, to: new.items, at: newEnd - 1)
        {
            oldEnd -= 1
            newEnd -= 1
        }
        (old.middle, new.middle) = (prefix..<oldEnd, prefix..<newEnd)
    }

    private mutating func chooseKey() {
        /// Every item of either version is among these.
        func tryKey(_ key: String) -> (keyed: Int, all: Int) {
            old.setKey(key, for: old.middle)
            new.setKey(key, for: new.items.indices)
            return ((old.keyHashes + new.keyHashes).count { $0 != nil }, old.middle.count + new.items.count)
        }
        if let key = rule?.key, tryKey(key).keyed > 0 { return }
        if new.items.first?.key("id") != nil || new.items.isEmpty, case let (keyed, all) = tryKey("id"), keyed == all {
            return
        }
        old.setKey(nil, for: 0..<0)
        new.setKey(nil, for: 0..<0)
    }

    // MARK: By key or content

    private mutating func pairByIdentity() {
        let symbols = Symbols(old: old.identityHashes, new: new.identityHashes)
        var before = [Int](repeating: 0, count: symbols.count)
        for case let hash? in new.keyHashes.prefix(new.middle.lowerBound) {
            if let symbol = symbols[hash] { before[symbol] += 1 }
        }
        old.occurrences = Self.occurrences(of: symbols.old, after: before)
        new.occurrences = Self.occurrences(of: symbols.new, after: before)

        origins = [Int?](repeating: nil, count: new.middle.count)
        if old.occurrences.contains(where: { $0 > 1 }) || new.occurrences.contains(where: { $0 > 1 }) {
            // Order means nothing among items that share a key either, so the unchanged ones find each other first.
            Symbols(old: old.contentHashes, new: new.contentHashes).pairEquals(into: &origins)
        }
        symbols.pairEquals(into: &origins)
    }

    private static func occurrences(of symbols: [Int], after before: [Int]) -> [Int] {
        var counts = before
        return symbols.map { symbol in
            counts[symbol] += 1
            return counts[symbol]
        }
    }

    // MARK: As a sequence

    private mutating func pairAsSequence() {
        origins = [Int?](repeating: nil, count: new.middle.count)
        guard !old.middle.isEmpty, !new.middle.isEmpty else { return }
        if old.middle.count > 1 || new.middle.count > 1 {
            origins = Alignment.origins(Symbols(old: old.contentHashes, new: new.contentHashes))
        }
        if old.site.scope.hasRulesBelow {
            for gap in gaps where gap.old.count != gap.new.count { alignDrifted(in: gap) }
        }
        // An item replaced where it stood is the same item, changed.
        for gap in gaps {
            for (origin, position) in zip(gap.old, gap.new) { origins[position] = origin }
        }
    }

    private typealias Gap = (old: Range<Int>, new: Range<Int>)

    /// The stretches between paired items that have items on both sides.
    private var gaps: [Gap] {
        var gaps: [Gap] = []
        var (oldStart, newStart) = (0, 0)
        for position in 0...origins.count {
            guard let origin = position < origins.count ? origins[position] : old.middle.count else { continue }
            if oldStart < origin, newStart < position { gaps.append((oldStart..<origin, newStart..<position)) }
            (oldStart, newStart) = (origin + 1, position + 1)
        }
        return gaps
    }

    /// Items whose numbers drift under a threshold are never equal, yet an insertion among them is one change too.
    private mutating func alignDrifted(in gap: Gap) {
        let start = old.middle.lowerBound
        let symbols = Symbols(
            old: gap.old.map { old[start + $0].steady.semanticHash },
            new: gap.new.map { new[start + $0].steady.semanticHash })
        origins.replaceSubrange(gap.new, with: Alignment.origins(symbols).map { $0.map { $0 + gap.old.lowerBound } })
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
