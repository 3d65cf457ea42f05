/// How large the data that is made of a reply may be. Links, entities and `fields` can all repeat a part of the reply,
/// and each byte of data is copied several times on its way to the store and the sinks.
package struct GrowthLimit {
    private let largestData: Int
    private let mostItems: Int

    /// For a reply of `bytes`, or for pages that have so many in all.
    package init(replyBytes bytes: Int) {
        largestData = 3 * bytes + (3 << 20)
        mostItems = max(40_000, bytes / 25)
    }

    /// Throws if `dataBytes` is too much. `cause` completes "the data is too large …".
    package func check(_ dataBytes: Int, cause: String = "for the reply that it is made of") throws(PollError) {
        guard dataBytes > largestData else { return }
        throw PollError(.limit, "the data is too large \(cause): over 3 times the reply's size plus 3 MiB")
    }

    /// Throws if a news feed or a chart has too many items. Comparing one takes a kilobyte, however little it says.
    func check(itemCount: Int) throws(PollError) {
        guard itemCount > mostItems else { return }
        throw PollError(.limit, "the reply has more than \(mostItems) items, which is too many for its size")
    }
}

extension Reply {
    var growthLimit: GrowthLimit { GrowthLimit(replyBytes: body.count) }
}
