/// Which feeds are made of which. It has no cycle.
package struct FeedGraph: Sendable {
    /// For each derived feed, the feeds that it reads: in the order of its `from`, and a glob's in order of name.
    package internal(set) var inputs: [String: [String]] = [:]
    /// Each derived feed's distance from feeds that are fetched. It is greater than that of any of its inputs.
    package internal(set) var levels: [String: Int] = [:]

    package init() {}
}
