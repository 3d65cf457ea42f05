/// A family of providers whose data has one shape, such as weather. Each kind is declared in its file in `Kinds`.
package struct FeedKind: Equatable, Sendable {
    /// The name that snapshots carry.
    package let rawValue: String
    /// Whether the data holds a list, whose pages could be joined.
    package var hasList = true
    /// Whether that list may be ranked without the feed's `lists` saying so.
    package var isRanked = false
}

/// The options that the providers of one kind share, and what follows from them.
package protocol KindOptions: Sendable {
    static var kind: FeedKind { get }

    /// The options of a feed that sets none. Stored digests leave these values out, so they cannot change.
    init()

    var mistakes: [OptionMistake] { get }
    var reporting: Reporting { get }
    /// The place whose coordinates must be found before the provider can be asked.
    var placeQuery: PlaceQuery? { get }
}

extension KindOptions {
    package var mistakes: [OptionMistake] { [] }
    package var placeQuery: PlaceQuery? { nil }
}

/// Which changes a kind reports unless the feed says otherwise, and in what words.
package struct Reporting {
    var rules = DefaultRules()
    let wording: any Wording
}

/// What is wrong with one of a feed's options, under the name of its config key.
package struct OptionMistake: Equatable, Sendable {
    package let key: String
    package let cause: String
}
