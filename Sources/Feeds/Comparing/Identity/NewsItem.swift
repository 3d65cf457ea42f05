import Documents

/// An item of either version of a news feed, or one that left its window earlier.
///
/// It is a class because it is large, and pairing groups the items in many ways.
final class NewsItem {
    enum Place {
        case list(index: Int)
        case window(position: Int)
    }

    let place: Place
    let identity: String
    /// Nil for one that left before or during an upgrade.
    let story: Story?
    /// All that is known of one that left during an upgrade.
    let formerTitle: String?
    /// Nil for one that left.
    let json: JSON?
    var isPaired: Bool

    /// The items around the middle have their partners already, but count when asking what is unique.
    init(at index: Int, in side: ListSide) {
        let item = side.items[index]
        place = .list(index: index)
        identity = side.identity(index)
        story = Story(of: item)
        formerTitle = nil
        json = item
        isPaired = !side.middle.contains(index)
    }

    /// `position` is what its window knows it by.
    init(_ departure: Departure, identity: String, position: Int) {
        let isPartial = departure.story?.isPartial == true
        place = .window(position: position)
        self.identity = identity
        story = isPartial ? nil : departure.story
        formerTitle = isPartial ? departure.story?.title : nil
        json = nil
        isPaired = false
    }

    var hasLeft: Bool { json == nil }

    /// Whether its link is also its id, as it is where the feed gives none.
    var hasLinkAsID: Bool { json?["url"] != nil && json?["id"] == json?["url"] }

    /// Whether the feed gives it neither an id nor a link.
    var hasDigestAsID: Bool {
        guard json?["url"] == nil, let id = json?["id"]?.string else { return false }
        return id.utf8.count == 32 && id.allSatisfy(\.isHexDigit)
    }

    /// Such a link says nothing of which item this is, even while no other has it.
    var linksToHomePage: Bool {
        guard let link = json?["url"]?.string, link.includes("://") else { return false }
        return link.split(whereSeparator: "/?#".contains).count <= 2
    }

    /// What to compare it with, if it is `old` under another id. An id may be made from the link, and tokens in the
    /// one tend to be in the others too, so only a new title, date or text is worth telling.
    func baseline(renamedFrom old: JSON) -> JSON {
        let addresses = hasDigestAsID ? ["id"] : ["id", "url", "enclosure"]
        let taken = (json?.members ?? []).filter { addresses.contains($0.name) }
        let kept = (old.members ?? []).filter { !addresses.contains($0.name) }
        return JSON(members: taken + kept)
    }
}
