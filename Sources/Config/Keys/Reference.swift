/// What the manual says of a key. Its texts are Markdown.
package struct KeyReference: Sendable {
    package var name: String
    package let help: String
    package var defaultText: String?
    package let isSecret: Bool
    /// The providers, or the types of sink, that act on it. Nil if all do.
    package var onlyFor: [String]?
    var digest: StoredDigest?
    /// Which edits start a feed afresh, if not all do.
    package var afreshCondition: String?
    var topic: FeedTopic?
    let innerKeys: [KeyReference]

    package var startsAfresh: Bool { digest == .identity }

    /// Whether it, or a key inside it, is in that digest.
    func isIn(_ digest: StoredDigest) -> Bool {
        self.digest == digest || innerKeys.contains { $0.isIn(digest) }
    }

    /// Itself, and then its inner keys under names such as `tls.ca`.
    fileprivate var flattened: [KeyReference] {
        let inner = innerKeys.flatMap(\.flattened).map { key in
            var key = key
            key.name = "\(name).\(key.name)"
            key.onlyFor = onlyFor
            return key
        }
        return [self] + inner
    }
}

/// The parts of the manual on `[feeds.NAME]`, in order.
enum FeedTopic: String, CaseIterable {
    case provider = "Provider keys"
    case schedule = "When to poll"
    case request = "The request"
    case report = "What to keep and report"
    case health = "Failure, staleness and history"
    case pages = "Pages"
    case longPoll = "Long polls"
    case stream = "Streams"
}

/// What the manual says of a table.
package struct TableReference: Sendable {
    /// Such as `[feeds.NAME]`.
    package let header: String
    package let introduction: String?
    /// Its keys. Only a table with many has them under several topics.
    package let groups: [(topic: String?, keys: [KeyReference])]

    private init(_ header: String, _ introduction: String? = nil, keys: [KeyReference]) {
        self.header = header
        self.introduction = introduction
        groups = ([nil] + FeedTopic.allCases).compactMap { topic in
            let listed = keys.filter { $0.topic == topic }.flatMap(\.flattened)
            return listed.isEmpty ? nil : (topic?.rawValue, listed)
        }
    }

    package static var all: [TableReference] {
        [
            TableReference("[daemon]", keys: DaemonSettings.keys.reference),
            TableReference(
                "[hosts.\"NAME\"]", "Limits that all feeds on one host name share, whatever the port.",
                keys: HostSettings.keys.reference),
            TableReference(
                "[budgets.NAME]",
                "A quota, shared by the feeds that name it. Their polls are spaced out to make it last.",
                keys: BudgetSettings.keys.reference),
            TableReference(
                "[defaults]",
                """
                Any key of a feed but `url`, `command`, `file`, `from` and `for_each`. Each feed takes those that it \
                does not set and can act on. Its own table or list replaces the default's, and is not merged with it.
                """, keys: []),
            TableReference("[feeds.NAME]", "There may be 100,000 feeds.", keys: FeedConfig.reference),
            TableReference(
                "[sinks.NAME]", "A sink delivers each event at least once, in order.", keys: SinkConfig.reference),
            TableReference(
                "[translator]", "The service behind `pollerd translate`.", keys: TranslatorConfig.keys.reference),
        ]
    }
}

extension [KeyReference] {
    /// Puts the keys that name no topic of their own under this one.
    func listed(under topic: FeedTopic) -> [KeyReference] {
        map { key in
            var key = key
            key.topic = key.topic ?? topic
            return key
        }
    }
}

extension [String] {
    /// For help: `a`, `b` and `c`.
    package var asCode: String { map { "`\($0)`" }.listed(endingWith: "and") }

    /// For help: `"a"`, `"b"` or `"c"`.
    var asChoices: String { map { "`\"\($0)\"`" }.listed(endingWith: "or") }

    private func listed(endingWith conjunction: String) -> String {
        guard let last, count > 1 else { return joined() }
        return "\(dropLast().joined(separator: ", ")) \(conjunction) \(last)"
    }
}
