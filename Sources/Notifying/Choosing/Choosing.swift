import Config
import Documents
import Feeds
import Store

/// Which events a sink gets, and how much of each.
extension SinkConfig {
    var filter: EventFilter {
        var filter = EventFilter(feeds: listedFeeds, types: wantedTypes.map { Set($0.compactMap(EventType.init)) })
        if hasGlob { filter.feedTest = { [self] in hears($0) } }
        return filter
    }

    /// Whether `ops` or `paths` apply to the event.
    func narrows(_ event: Event) -> Bool {
        event.type == .changed && (ops != nil || paths != nil)
    }

    /// False for the event of an alert that `alerts` does not name.
    func wants(alertOf event: Event) -> Bool {
        guard let alerts, let name = event.alertName else { return true }
        return alerts.contains(name)
    }

    /// The event with only the changes that `ops` and `paths` ask for, and a summary of those; nil if there are none.
    func narrow(_ event: Event, recipe: Recipe?) -> Event? {
        guard narrows(event) else { return event }
        let all = event.json["changes"] ?? []
        if all.eachElement.allSatisfy(wants) { return event }
        let wanted = JSON(array: all.eachElement.lazy.filter(wants))
        guard wanted[0] != nil else { return nil }
        return event.keeping(changes: wanted, recipe: recipe)
    }

    func wants(_ change: JSON) -> Bool {
        if let ops, !ops.contains(where: change.tells(op:)) { return false }
        guard let paths else { return true }
        let changed = (change["path"]?.string ?? "") + "/"
        return paths.contains { path in
            let wanted = path + "/"
            // A change above a wanted path, such as its parent's removal, affects it too.
            return changed.hasPrefix(wanted) || wanted.hasPrefix(changed)
        }
    }
}

extension Event {
    private static let plainRecipe = Providers.named("json").map { Recipe(provider: $0, options: FeedOptions()) }

    /// The same event with only some of its changes, and a summary of those. Some phrases say more given the data.
    func keeping(changes: JSON, recipe: Recipe?, data: JSON? = nil) -> Event {
        let kept = changes.eachElement.lazy.compactMap(Change.init)
        // A feed that has left the config has no recipe, but its changes can still be told in plain words.
        let words = (recipe ?? Self.plainRecipe)?.summary(feed: feed, changes: kept, data: data ?? .null)
        return NewEvent(.changed, feed: feed, time: time, summary: words ?? summary, changes: changes).numbered(id)
    }
}
