import Documents

/// Which item of the old list each item of the new one is.
///
/// Items are told apart by 64-bit hashes with a random seed. Paired items are compared afterwards,
/// so a collision could word a change oddly but not hide it.
final class ListPairing {
    /// What items are known by.
    enum Method {
        /// A key from a rule, or `id`.
        case key
        case inferredKey(ItemKey)
        /// All that they hold, in a ranked list or a window that has no key.
        case content
        /// Their place among the others.
        case sequence
        /// Their index.
        case position
    }

    let old: ListSide
    let new: ListSide
    let rule: ListRule?
    private(set) var method = Method.sequence
    /// What more is known of the items of a news feed.
    private(set) var news: NewsPairing?
    /// For each item of the new middle, its position in the old middle.
    private var origins = Origins(count: 0)

    var isRanked: Bool { rule?.ranked == true && !isPositional }
    private var isPositional: Bool { rule?.positional == true }

    /// Nobody has said that the order of records with an inferred key means nothing, so it counts.
    var reportsMoves: Bool {
        if case .inferredKey = method, rule?.window != true { return true }
        return isRanked
    }

    /// `waitsToConfirm` tells that changes are held back until they are confirmed.
    init(_ oldSite: Site, _ newSite: Site, rule: ListRule?, note: Note?, window: (any Window)?, waitsToConfirm: Bool) {
        old = ListSide(oldSite)
        new = ListSide(newSite)
        old.mayLag = waitsToConfirm
        self.rule = rule
        trim(sparing: note)
        guard !old.middle.isEmpty || !new.middle.isEmpty else { return }
        method = chooseMethod()
        origins = Origins(count: new.middle.count)
        switch method {
        case .key, .inferredKey, .content: pairByIdentity()
        case .sequence: pairAsSequence()
        case .position: pairByPosition()
        }
        old.dropKeyHashes()
        new.dropKeyHashes()
        if rule?.holdsNews == true, case .key = method, new.key == .id {
            let news = NewsPairing(old: old, new: new, window: window)
            self.news = news
            origins = Origins(news.origins)
        }
    }

    func origin(of index: Int) -> Int? {
        origins[index - new.middle.lowerBound].map { $0 + old.middle.lowerBound }
    }

    /// Each new item that is in the old list too, those around the middle included.
    var pairs: [(origin: Int, index: Int)] {
        new.items.indices.compactMap { index in
            if index < new.middle.lowerBound { return (index, index) }
            if index >= new.middle.upperBound { return (index + old.items.count - new.items.count, index) }
            return origin(of: index).map { ($0, index) }
        }
    }

    /// The indices of the old items that the new list lacks.
    var leavers: some Sequence<Int> {
        var stays = [Bool](repeating: false, count: old.middle.count)
        for case let origin? in origins { stays[origin] = true }
        let start = old.middle.lowerBound
        return old.middle.lazy.filter { [stays] in !stays[$0 - start] }
    }

    private func trim(sparing note: Note?) {
        var noted: [Int] = []
        for case (.index(let index), _) in note?.children ?? [:] { noted.append(index) }
        let shorter = min(old.items.count, new.items.count)
        let prefixLimit = min(shorter, noted.min() ?? shorter)
        var prefix = 0
        while prefix < prefixLimit, old.items.isIdentical(at: prefix, to: new.items, at: prefix) { prefix += 1 }

        // Where positions count, the same tail may have other ones.
        let floor = isRanked || isPositional ? old.items.count : (noted.max() ?? -1)
        var oldEnd = old.items.count
        var newEnd = new.items.count
        while min(oldEnd, newEnd) > prefix, oldEnd - 1 > floor,
            old.items.isIdentical(at: oldEnd - 1, to: new.items, at: newEnd - 1)
        {
            oldEnd -= 1
            newEnd -= 1
        }
        old.middle = prefix..<oldEnd
        new.middle = prefix..<newEnd
    }

    // MARK: Choosing

    private func chooseMethod() -> Method {
        if isPositional { return .position }
        let isWindow = rule?.window == true
        let withoutKey: Method = isRanked || isWindow ? .content : .sequence
        if rule?.keying == .off { return withoutKey }
        if let key = rule?.declaredKey, setKey(key).keyed > 0 || key.isWholeItem { return .key }
        if new.items.isEmpty || new.items[0]["id"] != nil {
            let count = setKey(.id)
            if count.keyed == count.all { return .key }
        }

        var inferred: ItemKey?
        if !old.site.scope.isIndexed, !new.site.scope.isIndexed {
            // A window announces what is new, so only an id may turn that into an edit.
            inferred = KeyInference(old: old, new: new)?.best(atLeast: isWindow ? .id : .number)?.key
        }
        old.setKey(inferred, for: old.middle, isInferred: true)
        new.setKey(inferred, for: new.middle, isInferred: true)
        return inferred.map(Method.inferredKey) ?? withoutKey
    }

    /// Counts the items that have the key. Every item of either version is among those counted.
    private func setKey(_ key: ItemKey) -> (keyed: Int, all: Int) {
        old.setKey(key, for: old.middle)
        new.setKey(key, for: new.items.indices)
        let keyed = old.keyHashes.count { $0 != nil } + new.keyHashes.count { $0 != nil }
        return (keyed, old.middle.count + new.items.count)
    }

    // MARK: By position

    private func pairByPosition() {
        for position in 0..<min(old.middle.count, new.middle.count) { origins[position] = position }
    }

    // MARK: By key or content

    private func pairByIdentity() {
        let symbols = Symbols(old: old.identityHashes, new: new.identityHashes)
        var before = [Int32](repeating: 0, count: symbols.count)
        if case .key = method {
            for case let hash? in new.keyHashes.prefix(new.middle.lowerBound) {
                if let symbol = symbols[hash] { before[symbol] += 1 }
            }
        }
        old.occurrences = Self.occurrences(of: symbols.old, after: before)
        new.occurrences = Self.occurrences(of: symbols.new, after: before)

        if old.occurrences.contains(where: { $0 > 1 }) || new.occurrences.contains(where: { $0 > 1 }) {
            // Of items that share a key, the unchanged ones find each other first: in order, if a move would be told.
            let contents = Symbols(old: old.contentHashes, new: new.contentHashes)
            if case .inferredKey = method { origins = Alignment.origins(contents) }
            contents.pairEquals(into: &origins)
        }
        symbols.pairEquals(into: &origins)
    }

    private static func occurrences(of symbols: [Int32], after before: [Int32]) -> [Int32] {
        var counts = before
        return symbols.map { symbol in
            counts[Int(symbol)] += 1
            return counts[Int(symbol)]
        }
    }

    // MARK: As a sequence

    private func pairAsSequence() {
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
        var oldStart = 0
        var newStart = 0
        for position in 0...origins.count {
            guard let origin = position < origins.count ? origins[position] : old.middle.count else { continue }
            if oldStart < origin, newStart < position { gaps.append((oldStart..<origin, newStart..<position)) }
            oldStart = origin + 1
            newStart = position + 1
        }
        return gaps
    }

    /// Items whose numbers drift under a threshold are never equal, yet an insertion among them is one change too.
    private func alignDrifted(in gap: Gap) {
        let start = old.middle.lowerBound
        let symbols = Symbols(
            old: gap.old.map { old[start + $0].steady.semanticHash },
            new: gap.new.map { new[start + $0].steady.semanticHash })
        for (position, origin) in zip(gap.new, Alignment.origins(symbols)) {
            origins[position] = origin.map { $0 + gap.old.lowerBound }
        }
    }
}
