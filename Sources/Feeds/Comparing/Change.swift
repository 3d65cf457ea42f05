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
    /// Set on a `changed` that stands for too many changes at and under its path to list: how many there are of each
    /// op. It has neither ``old`` nor ``new``.
    public var counts: [Op: Int]?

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
        self.init(op: op, path: path)
        for (name, value) in json.eachMember {
            switch name.plainText {
            case "new": new = value
            case "old": old = value
            case "label": label = value.string
            case "record": record = value.string
            case "from": from = value.int
            case "to": to = value.int
            case "level": level = value.number
            case "direction": direction = value.string.flatMap(Direction.init)
            case "counts": counts = Self.counts(in: value)
            default: break
            }
        }
    }

    private static func counts(in json: JSON) -> [Op: Int] {
        var counts: [Op: Int] = [:]
        for op in Op.allCases { counts[op] = json[op.rawValue]?.int.map { Int(Int32(clamping: $0)) } }
        return counts
    }

    /// The change as events carry it.
    public var json: JSON {
        var text: [UInt8] = []
        append(to: &text)
        return JSON(trusted: text)
    }

    /// Adds the text of `json` to a buffer.
    func append(to text: inout [UInt8]) {
        text.append(UInt8(ascii: "{"))
        text.appendMember("op", op.rawValue)
        text.appendMember("path", path)
        text.appendMember("label", label)
        text.appendMember("record", record)
        text.appendMember("level", level.map { JSON($0) })
        text.appendMember("direction", direction?.rawValue)
        text.appendMember("from", from.map { JSON($0) })
        text.appendMember("to", to.map { JSON($0) })
        text.appendMember("old", old)
        text.appendMember("new", new)
        text.appendMember("counts", counts == nil ? nil : JSON(members: orderedCounts.map { ($0.rawValue, JSON($1)) }))
        text.close(with: UInt8(ascii: "}"))
    }

    var orderedCounts: [(op: Op, count: Int)] {
        Op.allCases.compactMap { op in counts?[op].map { (op, $0) } }
    }

    /// The bytes that its path and labels take in an event.
    var textSize: Int {
        path.escapedByteCount + (label?.escapedByteCount ?? 0) + (record?.escapedByteCount ?? 0)
    }
}

extension JSON {
    /// Whether a change, as events carry it, has that op or stands for changes that have.
    package func tells(op: String) -> Bool {
        self["op"]?.string == op || self["counts"]?[op] != nil
    }
}
