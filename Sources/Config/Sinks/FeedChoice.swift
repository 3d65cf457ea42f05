/// Some of the config's feeds, each given by its name or by a glob.
struct FeedChoice: Equatable, Sendable {
    fileprivate let patterns: Set<String>
    let names: Set<String>
}

extension ValueType where Value == FeedChoice {
    static var feedChoice: Self {
        let list = ValueType<[FeedPattern]>.nonEmptyList(of: .feedPattern)
        return Self(
            read: { setting in
                guard let patterns = list.read(setting) else { return nil }
                let names = patterns.flatMap(setting.source.context.feedNames)
                return FeedChoice(patterns: Set(patterns.map(\.text)), names: Set(names))
            },
            write: { .list($0.patterns.sorted().map(Written.text)) })
    }
}
