import Documents

/// One step of the way to a value. It becomes text only when a change is reported there.
enum Crumb {
    case member(name: JSON)
    case indexed(item: JSON, index: Int)
    case keyed(item: JSON, key: String, occurrence: Int)

    var segment: String {
        switch self {
        case .member(let name): Pointer.escape(member: name.plainText)
        case .indexed(_, let index): String(index)
        case .keyed(let item, let key, let occurrence):
            Pointer.segment(key: key, value: item[key] ?? .null, occurrence: occurrence)
        }
    }

    fileprivate var label: String? {
        switch self {
        case .member: nil
        case .indexed(let item, _), .keyed(let item, _, _): item.label
        }
    }
}

/// The changes found so far, and the way to the value now being compared.
struct Report {
    /// Every change repeats the path and label above it, so a small document could otherwise fill memory.
    static let textLimit = 64 << 20

    private(set) var changes: [Change] = []
    private var trail: [Crumb] = []
    /// The path and label at each of the first steps of the trail, kept for the next change below them.
    private var spelled: [(path: String, label: String?)] = []
    private var textSize = 0

    var isOverflowing: Bool { textSize > Self.textLimit }

    mutating func enter(_ crumb: Crumb) {
        trail.append(crumb)
    }

    mutating func leave() {
        trail.removeLast()
        if spelled.count > trail.count { spelled.removeLast() }
    }

    mutating func add(_ change: Change, at crumb: Crumb) {
        enter(crumb)
        add(change)
        leave()
    }

    mutating func add(_ change: Change) {
        guard !isOverflowing else { return }
        for crumb in trail[spelled.count...] {
            spelled.append(((spelled.last?.path ?? "") + "/" + crumb.segment, crumb.label ?? spelled.last?.label))
        }
        var change = change
        (change.path, change.label) = spelled.last ?? ("", nil)
        textSize += change.path.utf8.count + (change.label?.utf8.count ?? 0)
        changes.append(change)
    }
}

extension JSON {
    /// An item's name or title.
    var label: String? {
        func text(_ name: String) -> String? { self[name]?.string.flatMap { $0.isEmpty ? nil : $0 } }
        return text("name") ?? text("title")
    }

    /// The member of that name, if it can identify an item.
    func key(_ name: String) -> JSON? {
        guard let value = self[name] else { return nil }
        switch value.kind {
        case .string, .number, .bool: return value
        case .null, .array, .object: return nil
        }
    }
}
