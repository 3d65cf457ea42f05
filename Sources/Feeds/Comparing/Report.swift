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
///
/// They are listed until they pass a limit, and from then on the abridgement stands for them. A window's are always
/// listed, in as many events as that takes, since a reader could not find its items in the data later.
struct Report {
    /// The way to a value, as a change tells it.
    private struct Place {
        /// How much of `path` leads to it.
        var pathLength = 0
        /// That of the nearest item which has one.
        var name: String?
        var identity: String?
        /// What the outermost item is called.
        var record: String?

        func entering(_ crumb: Crumb, pathLength: Int) -> Place {
            let ownName = crumb.name
            let ownIdentity = (ownName ?? name) == nil ? crumb.identity : nil
            return Place(
                pathLength: pathLength, name: ownName ?? name, identity: ownIdentity ?? identity,
                record: record ?? ownName ?? ownIdentity)
        }

        func locate(_ change: Change, path: [UInt8]) -> Change {
            var change = change
            change.path = path.withUnsafeBufferPointer { String(decoding: $0[..<pathLength], as: UTF8.self) }
            change.label = name ?? identity ?? change.label
            change.record = record == change.label ? nil : record
            return change
        }
    }

    static let usualDepth = 5

    let limits: ComparisonLimits
    var observer: (any ComparisonObserver)?
    /// Whether the value being compared is a window or a `delta` reply, or lies in one.
    var isInWindow = false
    private(set) var effort = Effort()
    private(set) var trail: [Crumb] = []
    /// The whole data's place, and that at each of the first steps of the trail, kept for the next change below them.
    private var places: [Place] = []
    private var path: [UInt8] = []

    private var events: [ChangeList] = []
    private var abridgement: Abridgement
    private var isAbridged = false
    /// For each change that was listed before abridging, whether it is a window's.
    private var areOfWindows: [Bool] = []
    /// How many of those are not.
    private var otherCount = 0
    /// What the paths and labels of the listed changes take.
    private var textSize = 0
    /// What the changes in windows take in their events.
    private var windowSize = 0

    init(limits: ComparisonLimits) {
        self.limits = limits
        abridgement = Abridgement(limits)
        trail.reserveCapacity(Self.usualDepth)
    }

    /// Whether even the changes that cannot be abridged are too large.
    var isOverflowing: Bool { textSize > limits.text || windowSize > limits.windows }

    /// Which limit that is.
    var overflow: String {
        textSize > limits.text
            ? "the paths and labels of a window's changes take over \(limits.text >> 20) MiB"
            : "a window's changes take over \(limits.windows >> 20) MiB"
    }

    /// About how many bytes it takes to write down the trail.
    var trailSize: Int {
        trail.reduce(0) { size, crumb in
            if case .member(let name) = crumb { size + name.byteCount } else { size + 4 }
        }
    }

    mutating func enter(_ crumb: Crumb) {
        trail.append(crumb)
    }

    mutating func leave() {
        if places.count > trail.count { leavePlace() }
        trail.removeLast()
    }

    mutating func add(_ change: Change, at crumb: Crumb) {
        enter(crumb)
        add(change)
        leave()
    }

    mutating func add(_ change: Change) {
        guard !isOverflowing else { return }
        if isAbridged, abridgement.isCounting, !isInWindow { return abridgement.add(change, textSize: 0) }
        let change = reachPlace().locate(change, path: path)
        let size = change.textSize
        effort.spendOnChange(textSize: size)
        observer?.found(change, at: trail)
        if !isInWindow { abridgement.add(change, textSize: size) }
        if isInWindow {
            windowSize += list(change, textSize: size)
        } else if !isAbridged {
            list(change, textSize: size)
        }
        guard !isAbridged else { return }
        areOfWindows.append(isInWindow)
        if !isInWindow { otherCount += 1 }
        if otherCount > limits.changes || isOverflowing { abridge() }
    }

    /// The changes, by event.
    mutating func finish() -> [ChangeList] {
        guard isAbridged else { return events }
        leavePlace()
        for change in abridgement.changes { list(change, textSize: 0) }
        return events
    }

    // MARK: Places

    private mutating func reachPlace() -> Place {
        if places.isEmpty {
            places.reserveCapacity(Self.usualDepth)
            path.reserveCapacity(16 * Self.usualDepth)
            places.append(Place())
            abridgement.enter()
        }
        var place = places[places.count - 1]
        for crumb in trail[(places.count - 1)...] {
            path.removeLast(path.count - place.pathLength)
            path.append(UInt8(ascii: "/"))
            path += crumb.segment.utf8
            place = place.entering(crumb, pathLength: path.count)
            places.append(place)
            abridgement.enter()
        }
        return place
    }

    private mutating func leavePlace() {
        let place = places.removeLast()
        abridgement.leave { [path] in place.locate(Change(op: .changed), path: path) }
    }

    // MARK: Listing

    /// Gives the bytes that it takes in its event.
    @discardableResult
    private mutating func list(_ change: Change, textSize: Int) -> Int {
        if events.isEmpty || events[events.count - 1].count == limits.changes { events.append(ChangeList()) }
        let last = events.count - 1
        let sizeBefore = events[last].byteCount
        events[last].append(change)
        self.textSize += textSize
        return events[last].byteCount - sizeBefore
    }

    /// Drops what the abridgement stands for.
    private mutating func abridge() {
        isAbridged = true
        guard otherCount > 0 else { return }
        let listed = areOfWindows.count > otherCount ? events : []
        events = []
        textSize = 0
        for (change, isOfWindow) in zip(listed.joined(), areOfWindows) where isOfWindow {
            list(change, textSize: change.textSize)
        }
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
