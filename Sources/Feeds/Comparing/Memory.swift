import Documents

/// What a comparison leaves for the next. It is stored, so its JSON is a released format: add members, change none.
///
///     {"reported": DOCUMENT, "notes": [{"at": ["items", 3, "price"], "polls": 1}]}
///
/// `reported` is the data as a reader of the events believes it to be, and is absent when that is the poll's data.
/// `at` leads to a value in it by names and indices, and a note's other members are described on `Note`.
/// A note may have `next` in place of `at`, as `Way` describes.
/// Nothing in it names a rule, so it keeps its meaning when the rules are edited.
struct Memory {
    var reported: JSON?
    var note: Note?

    var json: JSON? {
        guard reported != nil || note != nil else { return nil }
        var notes: [JSON] = []
        var previous: [Step] = []
        note?.visit(at: []) { note, location in
            notes.append(note.json(at: Way(location, after: previous)))
            previous = location
        }
        return JSON(object: ["reported": reported, "notes": notes.isEmpty ? nil : JSON(array: notes)])
    }
}

extension Memory {
    init(json: JSON) {
        reported = json["reported"]
        var location: [Step] = []
        for entry in json["notes"]?.elements ?? [] {
            location = Way(stored: entry).location(after: location)
            var target = note ?? Note()
            note = target
            for step in location {
                let child = target.children[step] ?? Note()
                target.children[step] = child
                target = child
            }
            target.read(entry)
        }
    }
}

/// What is remembered about one value of the reported data, and about those inside it. Most values need no note.
///
/// Notes are written anew at each comparison, so they follow an item wherever it moves, and go when it goes.
final class Note {
    /// A level whose side cannot be told from the previous poll's value, because of hysteresis or `confirm`.
    struct Side {
        var level: Number
        var isAbove: Bool
        /// How many polls in a row have been across it.
        var polls: Int
    }

    /// `polls`: how many polls in a row have shown the value changed or removed.
    var polls = 0
    /// `move_polls`: how many polls in a row have shown the item moved.
    var movePolls = 0
    /// `crowded_polls`: how many polls in a row have found too many unconfirmed changes inside it to note each.
    var crowdedPolls = 0
    /// `rank`: the item's rank, where its place in the reported list would give another.
    var rank: Int?
    /// `last`: the previous poll's value of a number that has levels, where the reported value lags.
    var last: JSON?
    /// `sides`: a list of `{level, above, polls}`.
    var sides: [Side] = []
    /// `arriving`: for each member or item not yet reported as added, how many polls in a row have shown it.
    var arriving: [String: Int] = [:]
    /// `gone`: for each item that left a window, when, in milliseconds since 1970: a list, as items may share a key.
    /// `gone_as` has the same keys and order, and holds what news items were when they left; null where unknown.
    var gone: [String: [Departure]] = [:]
    /// `window`: in place of those two, where departures are stored apart.
    var window: ArchivedWindow?
    var children: [Step: Note] = [:]

    var saysNothingOfItself: Bool {
        polls == 0 && movePolls == 0 && rank == nil && last == nil && sides.isEmpty && arriving.isEmpty && gone.isEmpty
            && window == nil && crowdedPolls == 0
    }

    var nonEmpty: Note? { saysNothingOfItself && children.isEmpty ? nil : self }

    fileprivate func read(_ json: JSON) {
        func count(_ value: JSON?) -> Int { value?.int.map { Int(Int32(clamping: $0)) } ?? 0 }
        polls = count(json["polls"])
        movePolls = count(json["move_polls"])
        crowdedPolls = count(json["crowded_polls"])
        rank = json["rank"].map(count)
        last = json["last"]
        window = json["window"].flatMap(ArchivedWindow.Header.init(stored:)).map { ArchivedWindow($0) }
        sides = (json["sides"]?.elements ?? []).compactMap { side in
            side["level"]?.number.map { Side(level: $0, isAbove: side["above"] == true, polls: count(side["polls"])) }
        }
        for (name, polls) in json["arriving"]?.members ?? [] { arriving[name] = count(polls) }
        for (name, times) in json["gone"]?.members ?? [] {
            gone[name] = times.eachElement.compactMap(\.int).map { Departure(time: $0) }
        }
        for (name, stories) in json["gone_as"]?.members ?? [] {
            for (position, story) in stories.eachElement.prefix(gone[name]?.count ?? 0).enumerated() {
                gone[name]?[position].story = Story(stored: story)
            }
        }
    }

    /// In a fixed order, so that the same memory is the same bytes and a small change is a small delta.
    fileprivate func visit(at location: [Step], _ body: (Note, [Step]) -> Void) {
        if !saysNothingOfItself { body(self, location) }
        for (step, child) in children.sorted(by: { $0.key.sortKey < $1.key.sortKey }) {
            child.visit(at: location + [step], body)
        }
    }

    fileprivate func json(at way: Way) -> JSON {
        func count(_ value: Int) -> JSON? { value == 0 ? nil : JSON(value) }
        let arriving = arriving.sorted { $0.key < $1.key }.map { (name: $0.key, value: JSON($0.value)) }
        let gone = gone.sorted { ($0.value.first?.time ?? 0, $0.key) < ($1.value.first?.time ?? 0, $1.key) }
        let times = gone.map { (name: $0.key, value: JSON(array: $0.value.map { JSON($0.time) })) }
        let stories = gone.filter { $0.value.contains { $0.story != nil } }
            .map { (name: $0.key, value: JSON(array: $0.value.map { $0.story?.stored ?? .null })) }
        let sides = sides.map {
            JSON(object: ["level": JSON($0.level), "above": JSON($0.isAbove), "polls": count($0.polls)])
        }
        return JSON(object: [
            "at": way.isRelative ? nil : way.json,
            "next": way.isRelative ? way.json : nil,
            "polls": count(polls),
            "move_polls": count(movePolls),
            "crowded_polls": count(crowdedPolls),
            "rank": rank.map { JSON($0) },
            "last": last,
            "sides": sides.isEmpty ? nil : JSON(array: sides),
            "arriving": arriving.isEmpty ? nil : JSON(members: arriving),
            "gone": gone.isEmpty ? nil : JSON(members: times),
            "gone_as": stories.isEmpty ? nil : JSON(members: stories),
            "window": window?.header.stored,
        ])
    }
}

extension Step {
    fileprivate var sortKey: (Int, String) {
        switch self {
        case .member(let name): (0, name)
        case .index(let index): (index, "")
        }
    }
}
