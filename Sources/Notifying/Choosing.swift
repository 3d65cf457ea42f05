import Config
import Documents
import Feeds
import Store

/// Which events a sink gets, and how much of each.
extension SinkConfig {
    var filter: EventFilter {
        EventFilter(feeds: feeds, types: types.map { Set($0.compactMap(EventType.init)) })
    }

    /// Whether `ops` or `paths` apply to the event.
    func narrows(_ event: Event) -> Bool {
        event.type == .changed && (ops != nil || paths != nil)
    }

    /// The event with only the changes that `ops` and `paths` ask for, and a summary of those; nil if there are none.
    func narrow(_ event: Event, recipe: Recipe?) -> Event? {
        guard narrows(event) else { return event }
        let all = event.json["changes"] ?? []
        if all.eachElement.allSatisfy(wants) { return event }
        let wanted = JSON(array: all.eachElement.lazy.filter(wants))
        guard wanted[0] != nil else { return nil }
        let changes = wanted.eachElement.lazy.compactMap(Change.init)
        let summary = recipe?.summary(feed: event.feed, changes: changes, data: .null)
        let narrowed = NewEvent(
            .changed, feed: event.feed, time: event.time, summary: summary ?? event.summary, changes: wanted)
        return narrowed.numbered(event.id)
    }

    private func wants(_ change: JSON) -> Bool {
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
