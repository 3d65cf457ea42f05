import Documents

/// A member near the top of some data, as a candidate for a headline or a plot.
struct Fact {
    /// How much a person who glances at the data wants to see it.
    enum Interest: Comparable {
        /// Ids, times, links and blanks.
        case bookkeeping
        case ordinary
        /// How the thing is doing, such as a `status`.
        case state
    }

    private static let mostMembers = 40
    private static let mostFacts = 100
    private static let deepest = 4
    /// Objects that describe the reply, and not what it is about.
    private static let envelopes: Set = [
        "meta", "metadata", "links", "pagination", "paging", "page", "request", "query", "units",
    ]

    /// The members that lead to it.
    let names: [String]
    /// Anything but an object.
    let value: JSON

    var name: String { names.last ?? "" }

    var pointer: String { names.map { "/" + Pointer.escape(member: $0) }.joined() }

    var interest: Interest {
        let parents = names.dropLast()
        let isInEnvelope = parents.contains { NameHint.words(in: $0).last.map(Self.envelopes.contains) ?? false }
        if isInEnvelope || name.hasPrefix("@xmlns") { return .bookkeeping }
        if value.kind == .array { return .ordinary }
        if value.kind != .bool {
            guard let look = ValueHint(value), look != .time, look != .code else { return .bookkeeping }
            if isLink {
                return .bookkeeping
            }
        }
        switch NameHint(name) {
        case .id, .ownerID, .rowID, .requestID, .clock, .time: return .bookkeeping
        case .state: return .state
        default: return parents.last.map { NameHint($0) } == .state ? .state : .ordinary
        }
    }

    /// Whether it is text such as `status.description`.
    var describesState: Bool {
        value.kind == .string && ["description", "message", "text", "summary"].contains(name) && interest == .state
    }

    /// Such as `level 1.4` or `12 components`. Where one of `others` has the same name, its parent is named too.
    func phrase(among others: [Fact]) -> String {
        // A member called `value` is known by what it is the value of.
        let isGeneric = ["value", "#text", "count", "total"].contains(name)
        let isShared = others.contains { $0.name == name && $0.names != names }
        let words = names.suffix(isGeneric || isShared ? 2 : 1).filter { $0 != "#text" }
        let subject = words.joined(separator: " ").line(of: 30)
        guard value.kind == .array, value[0]?.isScalar != true else { return "\(subject) \(value.brief)" }
        let count = value.items.count
        let isPlural = subject.hasSuffix("s") && !["ss", "us", "is", "ies", "news"].contains(where: subject.hasSuffix)
        return isPlural ? counted(count, String(subject.dropLast())) : "\(subject) (\(counted(count, "item")))"
    }

    private var isLink: Bool { value.string.map { String($0.prefix(12)).includes("://") } ?? false }

    /// The first of them, the least nested first. Lists are not looked into.
    static func all(in data: JSON) -> [Fact] {
        var facts: [Fact] = []
        var objects = [Fact(names: [], value: data)][...]
        var opened = 0
        while let object = objects.popFirst(), facts.count < mostFacts, opened < mostFacts {
            opened += 1
            for (name, value) in object.value.eachMember.prefix(mostMembers) where name.byteCount <= 200 {
                let member = Fact(names: object.names + [name.plainText], value: value)
                if value.kind != .object {
                    facts.append(member)
                } else if member.names.count < deepest {
                    objects.append(member)
                }
            }
        }
        return facts
    }
}

extension JSON {
    /// Pointers to its first numbers that measure something, as ids and times do not.
    package func measures(atMost count: Int) -> [String] {
        if numeric != nil { return [""] }
        let numbers = Fact.all(in: self).lazy.filter { $0.value.numeric != nil && $0.interest != .bookkeeping }
        return Array(numbers.prefix(count).map(\.pointer))
    }
}
