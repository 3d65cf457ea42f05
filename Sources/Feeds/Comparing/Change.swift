import Documents

/// One reported difference between two polls.
public struct Change: Equatable, Sendable {
    /// What happened.
    public enum Op: String, CaseIterable, Sendable {
        /// A value became another.
        case changed
        /// A member or an item appeared.
        case added
        /// A member or an item disappeared.
        case removed
        /// An item of a list whose order counts took another place.
        case moved
        /// A number passed a level.
        case crossed
    }

    /// The way in which a level was crossed.
    public enum Direction: String, Sendable {
        /// From below the level to above it.
        case up
        /// From above the level to below it.
        case down
    }

    /// What happened.
    public var op: Op
    /// A JSON Pointer into the data, in which `KEY=VALUE` names an item of a keyed list.
    public var path: String
    /// The name or title of the nearest list item that the change is at or in, or else what identifies the item.
    public var label: String?
    /// In nested lists, what the outermost item is called, if ``label`` is that of an item inside it.
    package var record: String?
    /// The last reported value; for a crossing, the previous poll's.
    public var old: JSON?
    /// The value now.
    public var new: JSON?
    /// The rank before, from 1.
    public var from: Int?
    /// The rank now, from 1.
    public var to: Int?
    /// The level that was crossed.
    public var level: Number?
    /// The way in which it was crossed.
    public var direction: Direction?

    /// Creates a change.
    public init(
        op: Op, path: String = "", label: String? = nil, old: JSON? = nil, new: JSON? = nil, from: Int? = nil,
        to: Int? = nil, level: Number? = nil, direction: Direction? = nil
    ) {
        self.op = op
        self.path = path
        self.label = label
        self.old = old
        self.new = new
        self.from = from
        self.to = to
        self.level = level
        self.direction = direction
    }

    /// Reads what ``json`` wrote.
    public init?(json: JSON) {
        guard let op = json["op"]?.string.flatMap(Op.init), let path = json["path"]?.string else { return nil }
        self.init(
            op: op, path: path, label: json["label"]?.string, old: json["old"], new: json["new"],
            from: json["from"]?.int, to: json["to"]?.int, level: json["level"]?.number,
            direction: json["direction"]?.string.flatMap(Direction.init))
        record = json["record"]?.string
    }

    /// The change as events carry it.
    public var json: JSON {
        JSON(object: [
            "op": JSON(op.rawValue),
            "path": JSON(path),
            "label": label.map { JSON($0) },
            "record": record.map { JSON($0) },
            "level": level.map { JSON($0) },
            "direction": direction.map { JSON($0.rawValue) },
            "from": from.map { JSON($0) },
            "to": to.map { JSON($0) },
            "old": old,
            "new": new,
        ])
    }
}
