import Documents
import Feeds
import Store

/// What wording an event may need beyond the event itself.
final class Background {
    let recipe: Recipe?
    private let readData: () -> (data: JSON, isExact: Bool)?

    /// It is read when it is first asked for, which most messages never do.
    private lazy var found = readData()

    /// `isExact` is false for a later version that stands in for the event's own.
    init(recipe: Recipe?, readData: @escaping () -> (data: JSON, isExact: Bool)?) {
        self.recipe = recipe
        self.readData = readData
    }

    /// Data that cannot be read counts as absent, so that a damaged version holds up no message.
    convenience init(of event: Event, recipe: Recipe?, reader: any StoreReader) {
        self.init(recipe: recipe) {
            if event.type == .initial { return event.json["data"].map { ($0, true) } }
            let time = try? reader.versionTime(of: event.feed, at: event.time)
            if time == nil && event.type.isAboutHealth { return nil }
            // If that version is no longer kept, the nearest stands in for it.
            let version = try? reader.version(of: event.feed, from: time ?? event.time)
            return version.map { ($0.data, time != nil) }
        }
    }

    /// The feed's data as of the event.
    var data: JSON? { found?.data }

    /// The data in which the change's path leads to the right place. In a later version an index may name another item.
    func data(for change: JSON) -> JSON? {
        guard let found else { return nil }
        let hasIndex = Pointer.tokens(of: change["path"]?.string ?? "").contains { Int($0) != nil }
        return hasIndex && !found.isExact ? nil : found.data
    }
}

extension JSON {
    /// For a change: the record that it adds or removes whole, which it carries itself.
    var wholeItem: JSON? {
        guard ["added", "removed"].contains(self["op"]?.string), let value = self["new"] ?? self["old"] else {
            return nil
        }
        let lastStep = Pointer.tokens(of: self["path"]?.string ?? "").last ?? ""
        let isInList = lastStep.contains("=") || Int(lastStep) != nil
        return isInList && value.kind == .object ? value : nil
    }

    /// For a change: the nearest record of a list that it is at or in, or else the nearest object.
    func item(in data: @autoclosure () -> JSON?) -> JSON? {
        if let wholeItem { return wholeItem }
        guard let pointer = Pointer(self["path"]?.string ?? ""), let data = data() else { return nil }
        var way = pointer.stops(in: data).map(\.value)
        if let end = self["op"]?.string == "removed" ? self["old"] : pointer.resolve(in: data) { way.append(end) }
        let record = zip(way, way.dropFirst()).filter { $0.kind == .array && $1.kind == .object }.last?.1
        if let record { return record }
        // An item of a list of plain values is all the record there is.
        if way.dropLast().last?.kind == .array { return way.last }
        return way.last { $0.kind == .object }
    }

    /// For an item.
    var link: Link? { Link(self["url"]?.string) ?? Link(self["link"]?.string) }

    var picture: Link? { Link(self["artwork"]?.string) }
}
