extension ValueType where Value == FeedPattern {
    /// The name of a feed, or a glob that matches at least one.
    static var feedPattern: Self { Self(read: { $0.feedPattern() }, write: { .text($0.text) }) }
}

extension Setting {
    fileprivate func feedPattern() -> FeedPattern? {
        guard let pattern = token().map(FeedPattern.init) else { return nil }
        let feeds = source.context.feeds
        guard pattern.isGlob else { return feeds.resolve(self).map(FeedPattern.init) }
        if feeds.isComplete && source.context.feedNames(matching: pattern).isEmpty {
            return refused("\"\(pattern.text.prefix(128))\" matches no feed")
        }
        return pattern
    }
}
