import Documents

/// Which item of a news feed is which. Feeds give one id to many items, or a new id to the same item,
/// so links, titles and dates have a say too.
struct NewsPairing {
    /// Some values that two items must agree in. Tables hold only its hash, which is far smaller.
    private struct Signature: Hashable {
        var identity: String?
        var story: Story?
        var text: String?
        var content: JSON?
    }

    /// For each item of the new middle, its position in the old middle.
    private(set) var origins: [Int?]
    /// For each new item that is back in the window, by index, the position that the window gave its departure.
    private(set) var returns: [Int: Int] = [:]
    /// For each new item whose id has changed, by index, what to compare it with.
    private(set) var renamed: [Int: JSON] = [:]

    private let middleStart: Int
    /// The old list, then those in the window that have the id of a new item.
    private var known: [NewsItem]
    private let current: [NewsItem]
    /// The ids that different items have or had.
    private var sharedIDs: Set<String> = []

    init(old: ListSide, new: ListSide, window: (any Window)?) {
        origins = [Int?](repeating: nil, count: new.middle.count)
        middleStart = new.middle.lowerBound
        known = old.items.indices.map { NewsItem(at: $0, in: old) }
        current = new.items.indices.map { NewsItem(at: $0, in: new) }
        var seen: Set<String> = []
        for item in current where seen.insert(item.identity).inserted {
            for (position, departure) in window?.departures(of: item.identity) ?? [] {
                known.append(NewsItem(departure, identity: item.identity, position: position))
            }
        }
        sharedIDs = findSharedIDs()

        // From the surest to the least sure.
        pair { item in item.json.map { Signature(identity: item.identity, content: $0) } }
        pair { item in item.story.map { Signature(identity: item.identity, story: $0) } }
        guard current.contains(where: { !$0.isPaired }) else { return }
        pairByHeading()
        pairByHeadingAcrossIDs()
        pair { [sharedIDs] item in sharedIDs.contains(item.identity) ? nil : Signature(identity: item.identity) }
        pairEditedUnderSharedIDs()
        pairRenamed()
        pairRedated()
        pairByFormerTitle()
        pairWithUndescribed()
    }

    /// What an unconfirmed item is remembered by, given the segment that names it in a path.
    func namesOfArrival(_ index: Int, segment: String) -> [String] {
        let item = current[index]
        func name(_ parts: String?...) -> String {
            Digest(of: parts.map { $0 ?? "" }.joined(separator: "\0")).description
        }
        let wholeName = name(item.identity, item.story?.link, item.story?.title, item.story?.date)
        guard let story = item.story, !sharedIDs.contains(item.identity) else { return [wholeName] }
        guard story.title != nil else { return [segment, wholeName] }
        // Its id may be another at the next poll.
        return [segment, wholeName] + [story.link, story.date].compactMap { $0.map { name(story.title, $0) } }
    }

    // MARK: Ids that many items have

    private func findSharedIDs() -> Set<String> {
        let knownByID = Dictionary(grouping: known, by: \.identity)
        let currentByID = Dictionary(grouping: current, by: \.identity)
        let isOnlyID = Set(knownByID.keys).union(currentByID.keys).count == 1
        let shared = currentByID.filter { identity, items in
            if items[0].hasLinkAsID, items[0].linksToHomePage { return true }
            let earlier = knownByID[identity] ?? []
            let earlierStories = Set(earlier.compactMap(\.story))
            let hasUndescribedTwin = earlier.count > 1 && earlier.contains { $0.story == nil }
            if Set(items.map(\.story)).count > 1 || earlierStories.count > 1 || hasUndescribedTwin { return true }
            return isOnlyID && earlierStories.contains { Self.isAnother(items[0], than: $0) }
        }
        return Set(shared.keys)
    }

    /// Whether the only item of a feed is another than the one before it, though it has the same id.
    private static func isAnother(_ item: NewsItem, than before: Story) -> Bool {
        guard let story = item.story, story.title != before.title else { return false }
        guard story.date != nil, before.date != nil, story.date != before.date else { return false }
        return item.hasLinkAsID || story.link != before.link
    }

    /// The same link, title and date with another summary is an edit, unless those do not tell items apart.
    private mutating func pairByHeading() {
        var ambiguous: Set<Int> = []
        for items in [known, current] {
            var texts: [Int: String] = [:]
            for item in items {
                let hash = Signature(identity: item.identity, story: item.story?.heading).hashValue
                let text = item.story?.text ?? ""
                if let other = texts.updateValue(text, forKey: hash), other != text { ambiguous.insert(hash) }
            }
        }
        pair { item in
            guard let story = item.story else { return nil }
            // A title alone is enough only for an item that is still listed, since an edit to that is told.
            guard story.date != nil || (story.title != nil && !item.hasLeft) else { return nil }
            let signature = Signature(identity: item.identity, story: story.heading)
            return ambiguous.contains(signature.hashValue) ? nil : signature
        }
    }

    /// Under a shared id, an edited item is known by a link of its own, or by its date and text.
    private mutating func pairEditedUnderSharedIDs() {
        guard !sharedIDs.isEmpty else { return }
        let ownLink = ownLinks()
        let idsThatAreLinks = Set(current.lazy.filter(\.hasLinkAsID).map(\.identity))
        pair { item in
            guard let link = ownLink(item), !idsThatAreLinks.contains(item.identity) else { return nil }
            return Signature(identity: item.identity, text: link)
        }
        let ownDate = unique(\.date)
        pair { item in
            guard let date = ownDate(item), let summary = item.json?["summary"] else { return nil }
            return Signature(identity: item.identity, text: date, content: summary)
        }
    }

    // MARK: Ids that change

    /// The same link, title and date outrank the id, which may be no more than a place in the list.
    private mutating func pairByHeadingAcrossIDs() {
        let ownLink = ownLinks()
        let ownDate = unique(\.date)
        let pairs = pairAcrossIDs { item in
            guard let story = item.story, story.title != nil, story.link != nil else { return nil }
            return ownLink(item) == nil && ownDate(item) == nil ? nil : Signature(story: story.heading)
        }
        // Where an id has passed from one item to another, no id in the feed says which item is which.
        let currentIDs = Set(current.map(\.identity))
        let hasPassedOn = pairs.contains { pair in
            let formerID = known[pair.known].identity
            return formerID != current[pair.current].identity && currentIDs.contains(formerID)
        }
        if hasPassedOn { sharedIDs = currentIDs }
    }

    /// An id that leaves as another comes is the same item if the title and a unique link or date agree.
    /// With both another date and another text, it is a new notice at the same address.
    private mutating func pairRenamed() {
        let ownLink = ownLinks()
        pairAcrossIDs { item in
            guard let title = item.json?["title"], let link = ownLink(item) else { return nil }
            return Signature(text: link, content: [title, item.json?["summary"] ?? .null])
        }
        let ownDate = unique(\.date)
        pairAcrossIDs { item in
            guard let title = item.json?["title"], let date = ownDate(item) else { return nil }
            return Signature(text: date, content: title)
        }
    }

    /// Some feeds date every item with the time of the request. One with no id of its own is then known by its words.
    private mutating func pairRedated() {
        let ownTitle = unique(\.title)
        pairAcrossIDs { item in
            guard item.hasLinkAsID || item.hasDigestAsID else { return nil }
            guard let title = ownTitle(item), let summary = item.json?["summary"] else { return nil }
            return Signature(text: title, content: [summary, item.json?["url"] ?? .null])
        }
    }

    // MARK: Items that left before or during an upgrade

    private mutating func pairByFormerTitle() {
        guard known.contains(where: { $0.formerTitle != nil }) else { return }
        let ownTitle = unique(\.title)
        let otherTitles = Set(known.compactMap { $0.story?.title })
        pair { item in
            guard let title = item.formerTitle ?? ownTitle(item), !otherTitles.contains(title) else { return nil }
            return Signature(identity: item.identity, text: title)
        }
    }

    /// The first format of memory has only the id of what left, and under a shared id any item may be that one.
    /// It is taken to be so only if it is older than an item that stayed or, lacking dates, stands between two.
    private mutating func pairWithUndescribed() {
        // The dates of the old list may have been misread, so only those of the new one count.
        let stayers = current.indices.filter { current[$0].isPaired }
        guard let first = stayers.first, let last = stayers.last else { return }
        let latestDate = stayers.compactMap { current[$0].story?.date }.max()
        pair { item in
            guard let story = item.story, case .list(let index) = item.place else {
                return Signature(identity: item.identity)
            }
            var isOld = (first...last).contains(index)
            if let date = story.date, let latestDate { isOld = date < latestDate }
            return isOld ? Signature(identity: item.identity) : nil
        } among: {
            $0.story == nil && $0.formerTitle == nil
        }
    }

    // MARK: Pairing

    /// Gives an item's link, title or date if no other item has it, neither before nor now.
    private func unique(_ mark: KeyPath<Story, String?>) -> (NewsItem) -> String? {
        var repeated: Set<String> = []
        for items in [known, current] {
            var seen: Set<String> = []
            for text in items.compactMap({ $0.story?[keyPath: mark] }) where !seen.insert(text).inserted {
                repeated.insert(text)
            }
        }
        return { item in
            guard let text = item.story?[keyPath: mark], !repeated.contains(text) else { return nil }
            return text
        }
    }

    /// Gives an item's link if that leads to it alone.
    private func ownLinks() -> (NewsItem) -> String? {
        let uniqueLink = unique(\.link)
        return { $0.linksToHomePage ? nil : uniqueLink($0) }
    }

    /// Pairs listed items whatever their ids. One that left can return only under the id that it had.
    @discardableResult
    private mutating func pairAcrossIDs(by signature: (NewsItem) -> Signature?) -> [(known: Int, current: Int)] {
        let pairs = pair(by: signature, among: { !$0.hasLeft })
        for (before, index) in pairs where known[before].identity != current[index].identity {
            renamed[index] = known[before].json.map(current[index].baseline(renamedFrom:))
        }
        return pairs
    }

    /// Gives each new item that has no partner yet the first free one with its signature.
    @discardableResult
    private mutating func pair(
        by signature: (NewsItem) -> Signature?, among isEligible: (NewsItem) -> Bool = { _ in true }
    ) -> [(known: Int, current: Int)] {
        var firstFree: [Int: Int] = [:]
        var nextFree = Origins(count: known.count)
        for position in known.indices.reversed() where !known[position].isPaired && isEligible(known[position]) {
            guard let hash = signature(known[position])?.hashValue else { continue }
            nextFree[position] = firstFree.updateValue(position, forKey: hash)
        }
        var pairs: [(known: Int, current: Int)] = []
        for index in current.indices where !current[index].isPaired {
            guard let hash = signature(current[index])?.hashValue, let partner = firstFree[hash] else { continue }
            firstFree[hash] = nextFree[partner]
            known[partner].isPaired = true
            current[index].isPaired = true
            switch known[partner].place {
            case .list(let origin): origins[index - middleStart] = origin - middleStart
            case .window(let position): returns[index] = position
            }
            pairs.append((partner, index))
        }
        return pairs
    }
}
