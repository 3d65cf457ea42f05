import Documents

/// One step of the way to a value. It becomes text only when a change is reported there.
enum Crumb {
    case member(name: JSON)
    /// `key` is what was inferred to identify the item, which names it for people but not in a path.
    case indexed(item: JSON, index: Int, key: ItemKey?)
    case keyed(item: JSON, key: ItemKey, occurrence: Int)

    var segment: String {
        switch self {
        case .member(let name): Pointer.escape(member: name.plainText)
        case .indexed(_, let index, _): String(index)
        case .keyed(let item, let key, let occurrence): key.segment(for: item, occurrence: occurrence) ?? ""
        }
    }

    /// The item's name or title.
    fileprivate var name: String? {
        switch self {
        case .member: nil
        case .indexed(let item, _, _), .keyed(let item, _, _): item.label
        }
    }

    /// The values of the item's key.
    fileprivate var identity: String? {
        switch self {
        case .member, .indexed(_, _, nil): nil
        case .indexed(let item, _, let key?), .keyed(let item, let key, _):
            key.label(for: item)
        }
    }
}

/// The changes found so far, and the way to the value now being compared.
struct Report {
    /// The way to a value, as a change tells it.
    private struct Place {
        var path = ""
        /// That of the nearest item which has one.
        var name: String?
        var identity: String?
        /// What the outermost item is called.
        var record: String?

        func entering(_ crumb: Crumb) -> Place {
            let ownName = crumb.name
            let ownIdentity = (ownName ?? name) == nil ? crumb.identity : nil
            return Place(
                path: path + "/" + crumb.segment, name: ownName ?? name, identity: ownIdentity ?? identity,
                record: record ?? ownName ?? ownIdentity)
        }
    }

    /// Every change repeats the path and label above it, so a small document could otherwise fill memory.
    static let textLimit = 64 << 20

    var observer: (any ComparisonObserver)?
    private(set) var changes: [Change] = []
    private(set) var trail: [Crumb] = []
    /// The place at each of the first steps of the trail, kept for the next change below them.
    private var places: [Place] = []
    private var textSize = 0

    var isOverflowing: Bool { textSize > Self.textLimit }

    mutating func enter(_ crumb: Crumb) {
        trail.append(crumb)
    }

    mutating func leave() {
        trail.removeLast()
        if places.count > trail.count { places.removeLast() }
    }

    mutating func add(_ change: Change, at crumb: Crumb) {
        enter(crumb)
        add(change)
        leave()
    }

    mutating func add(_ change: Change) {
        guard !isOverflowing else { return }
        var place = places.last ?? Place()
        for crumb in trail[places.count...] {
            place = place.entering(crumb)
            places.append(place)
        }
        var change = change
        change.path = place.path
        change.label = place.name ?? place.identity ?? change.label
        change.record = place.record == change.label ? nil : place.record
        textSize += change.path.utf8.count + (change.label?.utf8.count ?? 0) + (change.record?.utf8.count ?? 0)
        changes.append(change)
        observer?.found(change, at: trail)
    }
}

extension ItemKey {
    /// The item's values for this key, as a label shows them.
    func label(for item: JSON) -> String? {
        values(in: item)?.map(\.keyText).joined(separator: ", ").nonBlank
    }
}

extension JSON {
    /// An item's name or title.
    var label: String? {
        func text(_ name: String) -> String? { self[name]?.string.flatMap { $0.isEmpty ? nil : $0 } }
        return text("name") ?? text("title")
    }

    /// A key's value as a label shows it.
    var keyText: String { number.map { JSON($0).description } ?? plainText }
}
