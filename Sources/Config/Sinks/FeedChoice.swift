/// Some feeds, each given by its name or by a glob. It is the same whichever feeds the config has.
struct FeedChoice: Equatable, Sendable {
    let names: Set<String>
    let globs: Set<FeedPattern>

    func contains(_ feed: String) -> Bool { names.contains(feed) || globs.anyMatches(feed) }
}

extension ValueType where Value == FeedChoice {
    static var feedChoice: Self {
        let list = ValueType<[FeedPattern]>.nonEmptyList(of: .feedPattern)
        return Self(
            read: { setting in
                guard let patterns = list.read(setting) else { return nil }
                let names = patterns.filter { !$0.isGlob }.map(\.text)
                return FeedChoice(names: Set(names), globs: Set(patterns.filter(\.isGlob)))
            },
            write: { .list(($0.names + $0.globs.map(\.text)).sorted().map(Written.text)) })
    }
}
