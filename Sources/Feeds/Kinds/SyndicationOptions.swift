extension FeedKind {
    package static let syndication = FeedKind(rawValue: "syndication")
}

/// News feeds have no options of their own. Their data is a `Syndication`.
struct SyndicationOptions: KindOptions {
    static let kind = FeedKind.syndication

    var reporting: Reporting { Reporting(rules: Syndication.rules, wording: SyndicationWording()) }
}
