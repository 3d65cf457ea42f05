import Documents

/// Which item of a news feed is which. Feeds give one id to many items, or a new id to the same item,
/// so links, titles and dates have a say too.
struct NewsPairing {
    /// An item of either list, or one that left the window earlier.
    private struct Item {
        enum Place {
            case list(index: Int)
            case window(position: Int)
        }

        let place: Place
        let identity: String
        /// Nil for one that left under the first format of memory.
        let story: Story?
        /// Nil for one that left.
        var json: JSON?
        var isPaired = false

        /// The item's link, if that is also its id, as it is where the feed gives none.
        var linkAsID: String? { json?["id"] == json?["url"] ? json?["url"]?.string : nil }
    }

    /// Some values that two items must agree in.
    private struct Signature: Hashable {
        var identity: String?
        var story: Story?
        var text: String?
        var content: JSON?
    }

    /// For each item of the new middle, its position in the old middle.
    private(set) var origins: [Int?]
    /// For each new item that is back in the window, by index, its position among those that left with its id.
    private(set) var returns: [Int: Int] = [:]
    /// For each new item whose id has changed, by index, what to compare it with.
    private(set) var renamed: [Int: JSON] = [:]

    private let middleStart: Int
    /// The old list, then those in the window that have the id of a new item.
    private var known: [Item]
    private var current: [Item]
    /// The ids that different items have or had.
    private var sharedIDs: Set<String> = []

    init(old: ListSide, new: ListSide, window: Window?) {
        origins = [Int?](repeating: nil, count: new.middle.count)
        middleStart = new.middle.lowerBound
        known = Self.items(of: old)
        current = Self.items(of: new)
        var seen: Set<String> = []
        for item in current where seen.insert(item.identity).inserted {
            for (position, departure) in (window?[item.identity] ?? []).enumerated() {
                known.append(Item(place: .window(position: position), identity: item.identity, story: departure?.story))
            }
        }
        sharedIDs = findSharedIDs()
        let sharedIDs = sharedIDs

        // From the surest to the least sure.
        pair { item in item.json.map { Signature(identity: item.identity, content: $0) } }
        pair { item in item.story.map { Signature(identity: item.identity, story: $0) } }
        pair { item in sharedIDs.contains(item.identity) ? nil : Signature(identity: item.identity) }
        pairEditedUnderSharedIDs()
        pairWithUndescribed(oldCount: old.items.count)
        pairRenamed()
    }

    /// What an unconfirmed item is remembered by, given the segment that names it in a path.
    func namesOfArrival(_ index: Int, segment: String) -> [String] {
        let item = current[index]
        func name(_ parts: String?...) -> String {
            Digest(of: parts.map { $0 ?? "" }.joined(separator: "\0")).description
        }
        guard let story = item.story, !sharedIDs.contains(item.identity) else {
            return [name(item.identity, item.story?.link, item.story?.title, item.story?.date)]
        }
        guard story.title != nil else { return [segment] }
        // Its id may be another at the next poll.
        return [segment] + [story.link, story.date].compactMap { $0.map { name(story.title, $0) } }
    }

    /// The items around the middle have their partners already, but count when asking what is unique.
    private static func items(of side: ListSide) -> [Item] {
        side.items.enumerated().map { index, json in
            Item(
                place: .list(index: index), identity: side.identity(index), story: Story(of: json), json: json,
                isPaired: !side.middle.contains(index))
        }
    }

    // MARK: Ids that many items have

    private func findSharedIDs() -> Set<String> {
        var shared: Set<String> = []
        let knownByID = Dictionary(grouping: known, by: \.identity)
        let currentByID = Dictionary(grouping: current, by: \.identity)
        let isOnlyID = Set(knownByID.keys).union(currentByID.keys).count == 1
        for (identity, items) in currentByID {
            let earlier = knownByID[identity] ?? []
            let earlierStories = Set(earlier.compactMap(\.story))
            let hasUndescribedTwin = earlier.count > 1 && earlier.contains { $0.story == nil }
            if Set(items.map(\.story)).count > 1 || earlierStories.count > 1 || hasUndescribedTwin {
                shared.insert(identity)
            } else if let before = earlierStories.first, Self.isAnother(items[0], than: before, isOnlyID: isOnlyID) {
                shared.insert(identity)
            }
        }
        return shared
    }

    /// Whether an id that one item at a time has had is shared all the same, as it is in a feed of one item.
    private static func isAnother(_ item: Item, than before: Story, isOnlyID: Bool) -> Bool {
        guard let story = item.story, story.title != before.title else { return false }
        guard story.date != nil, before.date != nil, story.date != before.date else { return false }
        guard let link = item.linkAsID else { return isOnlyID && story.link != before.link }
        let isHomePage = link.split(separator: "/").count <= 2
        return isOnlyID || isHomePage
    }

    /// Under a shared id, an edited item is known by a link of its own, or by its date and text.
    private mutating func pairEditedUnderSharedIDs() {
        guard !sharedIDs.isEmpty else { return }
        let isUniqueLink = uniqueness(of: \.link)
        let idsThatAreLinks = Set(current.lazy.filter { $0.linkAsID != nil }.map(\.identity))
        pair { item in
            guard let link = item.story?.link, isUniqueLink(link) else { return nil }
            return idsThatAreLinks.contains(item.identity) ? nil : Signature(identity: item.identity, text: link)
        }
        let isUniqueDate = uniqueness(of: \.date)
        pair { item in
            guard let date = item.story?.date, isUniqueDate(date), let summary = item.json?["summary"] else {
                return nil
            }
            return Signature(identity: item.identity, text: date, content: summary)
        }
    }

    /// The first format of memory has only the id of what left. Under a shared id, any item may be that one,
    /// except for one that is newer than all that was in the list.
    private mutating func pairWithUndescribed(oldCount: Int) {
        guard known.contains(where: { $0.story == nil && !$0.isPaired }) else { return }
        let latestDate = known.prefix(oldCount).compactMap { $0.story?.date }.max()
        let firstPaired = current.firstIndex(where: \.isPaired) ?? (oldCount == 0 ? 0 : current.count)
        pair { item in
            guard let story = item.story else { return Signature(identity: item.identity) }
            guard case .list(let index) = item.place else { return nil }
            var isNewest = index < firstPaired
            if let date = story.date, let latestDate { isNewest = date > latestDate }
            return isNewest ? nil : Signature(identity: item.identity)
        } among: {
            $0.story == nil
        }
    }

    // MARK: Ids that change

    /// An id that leaves as another comes is the same item if the title and a unique link or date agree.
    private mutating func pairRenamed() {
        guard current.contains(where: { !$0.isPaired }) else { return }
        for mark in [\Story.link, \Story.date] {
            let isUnique = uniqueness(of: mark)
            let pairs = pair { item in
                guard let title = item.json?["title"], let text = item.story?[keyPath: mark] else { return nil }
                return isUnique(text) ? Signature(text: text, content: title) : nil
            }
            for (before, index) in pairs where known[before].identity != current[index].identity {
                guard let old = known[before].json, let new = current[index].json else { continue }
                if new.hasDigestAsID {
                    // Such an id changes with the item's text, and the edit is still worth telling.
                    renamed[index] = old.replacing("id", with: new["id"] ?? .null)
                } else {
                    // A new date may be all that shows of a notice which is given again.
                    renamed[index] = known[before].story?.restoring(new) ?? new
                }
            }
        }
    }

    // MARK: Pairing

    /// A test of whether no two items have a link or a date, neither before nor now.
    private func uniqueness(of mark: KeyPath<Story, String?>) -> (String) -> Bool {
        var repeated: Set<String> = []
        for items in [known, current] {
            var seen: Set<String> = []
            for text in items.compactMap({ $0.story?[keyPath: mark] }) where !seen.insert(text).inserted {
                repeated.insert(text)
            }
        }
        return { !repeated.contains($0) }
    }

    /// Gives each new item that has no partner yet the first free one with its signature.
    @discardableResult
    private mutating func pair(
        by signature: (Item) -> Signature?, among isEligible: (Item) -> Bool = { _ in true }
    ) -> [(known: Int, current: Int)] {
        var free: [Signature: [Int]] = [:]
        for position in known.indices.reversed() where !known[position].isPaired && isEligible(known[position]) {
            if let signature = signature(known[position]) { free[signature, default: []].append(position) }
        }
        var pairs: [(known: Int, current: Int)] = []
        for index in current.indices where !current[index].isPaired {
            guard let signature = signature(current[index]), let partner = free[signature]?.popLast() else { continue }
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

extension JSON {
    /// Whether a news item has neither an id nor a link of its own.
    fileprivate var hasDigestAsID: Bool {
        guard self["url"] == nil, let id = self["id"]?.string else { return false }
        return id.utf8.count == 32 && id.allSatisfy(\.isHexDigit)
    }
}
