import Documents
import Timekeeping

/// A provider with a feed's options: all that is needed to get from a reply to an event, without I/O or a clock.
///
/// It is a class because many feeds share one, and each poll looks into it several times.
package final class Recipe: Sendable {
    package let provider: any Provider
    package let options: FeedOptions
    package let costs: CostModel

    package init(provider: any Provider, options: FeedOptions) {
        self.provider = provider
        self.options = options
        costs = CostModel(provider: provider, options: options)
    }

    /// Where to ask. `url` is the user's replacement, and `coordinates` are those found for `place`.
    package func endpoint(url: String?, at coordinates: Coordinates?, hasKey: Bool = false) -> Endpoint {
        provider.endpoint(options: options, customURL: url, foundCoordinates: coordinates, hasKey: hasKey)
    }

    /// What is wrong with the options of the provider's kind.
    package var mistakes: [OptionMistake] { provider.allMistakes(in: options) }

    // MARK: Reading

    /// The data in a reply of any status.
    package func read(_ reply: Reply) throws(PollError) -> Reading {
        try finish(read(page: reply))
    }

    /// Like `read(_:)`, but leaves `keep`, `values` and `ignore` to `join(pages:)`, since they address the joined data.
    package func read(page reply: Reply) throws(PollError) -> Reading {
        if options.delta, reply.isSuccess, reply.isBlank { return .emptyList }
        var reply = reply
        reply.charsetOverride = options.charset
        reply.csvHints = options.csv
        return try provider.read(reply, options: options)
    }

    package func join(pages: [Reading]) throws(PollError) -> Reading {
        guard var whole = pages.first else { throw PollError(.shape, "there is no page to read") }
        whole.data = try Self.joined(pages.map(\.data))
        whole.body = pages.last?.body
        whole.replies = pages.flatMap(\.replies)
        for warning in pages.flatMap(\.warnings) where !whole.warnings.contains(warning) {
            whole.warnings.append(warning)
        }
        return try finish(whole)
    }

    /// Lists are joined end to end. Of objects, as `fields` and providers give, each list member is.
    private static func joined(_ pages: [JSON]) throws(PollError) -> JSON {
        if pages.allSatisfy({ $0.kind == .array }) {
            return JSON(array: pages.flatMap { $0.elements ?? [] })
        }
        guard pages.allSatisfy({ $0.kind == .object }), var members = pages.first?.members,
            members.contains(where: { $0.value.kind == .array })
        else { throw PollError(.shape, "pages can be joined only where each gives a list; check `select`") }
        for index in members.indices where members[index].value.kind == .array {
            let name = members[index].name
            members[index].value = try joined(pages.compactMap { $0[name] })
        }
        return JSON(members: members)
    }

    /// The steps after the provider's own, which are the same for a reply, for joined pages and for a past day.
    func finish(_ reading: Reading) throws(PollError) -> Reading {
        var reading = reading
        try keepItems(of: &reading)
        try addValues(to: &reading, context: contextWithoutPast)
        reading.data = try reading.data.dropping(options.ignore)
        return reading
    }

    // MARK: Comparing

    /// The verdict on a feed's first data.
    package func begin(with data: JSON, at time: Timestamp) -> Verdict {
        comparison.begin(with: data)
    }

    /// The verdict on `new`, given the last poll's data and the memory in that poll's verdict.
    ///
    /// With `departures`, the records of windows are stored apart from the memory, as `Verdict.windows` asks.
    /// With `mustBeBrief`, the verdict may be `isCutShort`.
    package func compare(
        previous: JSON, memory: JSON?, new: JSON, at time: Timestamp, departures: [Int: KnownDepartures]? = nil,
        mustBeBrief: Bool = false
    ) throws(PollError) -> Verdict {
        var comparison = comparison
        comparison.mustBeBrief = mustBeBrief
        if options.delta { return try comparison.announce(new, at: time) }
        comparison.departures = departures
        return try comparison.compare(previous: previous, memory: memory, new: new, at: time)
    }

    var comparison: Comparison {
        var comparison = Comparison(
            lists: options.lists, rules: options.rules, confirm: options.confirm, retention: options.retention)
        comparison.defaults = provider.defaultRules(forFeed: options)
        if options.keep != nil { comparison.defaults = comparison.defaults.forExtract }
        comparison.readsXML = provider.listsShapeData
        comparison.watchedPaths = options.watchedPaths.compactMap { Pointer($0) }
        return comparison
    }

    // MARK: Wording

    /// The data in a few words, for a line of `status`.
    package func headline(of data: JSON) -> String {
        wording.headline(of: data).line(of: 60)
    }

    package func summary(feed: String, initial data: JSON) -> String {
        "\(feed): \(wording.introduction(to: data))".line(of: Summary.limit)
    }

    package func summary(feed: String, changes: some Sequence<Change>, data: JSON) -> String {
        Summary(of: changes, in: data, wording: wording).text(feed: feed)
    }

    private var wording: any Wording { (options.ofKind ?? provider.defaultOptions).reporting.wording }
}

// A recipe holds any provider. These give each one its own type of options.
extension Provider {
    fileprivate func endpoint(
        options: FeedOptions, customURL: String?, foundCoordinates: Coordinates?, hasKey: Bool
    ) -> Endpoint {
        let input = EndpointInput(
            options: options[Options.self], customURL: customURL, foundCoordinates: foundCoordinates, hasKey: hasKey)
        return endpoint(for: input)
    }

    fileprivate func allMistakes(in options: FeedOptions) -> [OptionMistake] {
        let own = options[Options.self]
        return own.mistakes + mistakes(in: own)
    }

    fileprivate func defaultRules(forFeed options: FeedOptions) -> DefaultRules {
        defaultRules(for: options[Options.self])
    }

    /// Decodes a reply of any status, checks `require`, and gives the body the shape of the provider's kind.
    fileprivate func read(_ reply: Reply, options: FeedOptions) throws(PollError) -> Reading {
        let decoded: Mended<Body> = try reply.decoded { errorMessage(in: $0, of: reply) }
        let body = decoded.document
        if !options.require.isEmpty {
            let document = body.asJSON
            for path in options.require where try failingPoll(path.values(in: document)).isEmpty {
                throw PollError(.shape, "the required path \(path) matches nothing in the reply")
            }
        }
        var reading = try shape(body, of: reply, options: options[Options.self])
        try body.growthLimit(of: reply).check(reading.data.byteCount)
        reading.body = body
        reading.replies = [reply]
        reading.warnings += decoded.warnings
        if listsShapeData { reading.data = try reading.data.wrapping(options.lists) }
        return reading
    }
}

extension JSON {
    /// With each lone value that one of `lists` names made a list of one.
    func wrapping(_ lists: [ListRule]) throws(PollError) -> JSON {
        var data = self
        // Outer lists go first, as inner paths lead through them.
        for list in lists.sorted(by: { $0.path.depth < $1.path.depth }) {
            data = try failingPoll(list.path.wrappingInLists(in: data))
        }
        return data
    }

    func dropping(_ paths: [JSONPath]) throws(PollError) -> JSON {
        var data = self
        for path in paths { data = try failingPoll(path.removing(from: data)) }
        return data
    }
}
