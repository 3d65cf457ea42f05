import Documents

/// The `feeds` provider, whose reply is an object of other feeds' data by name.
package struct DerivedFeed: Provider {
    package let name = "feeds"
    package var defaultURL: String? { nil }
    /// Not used: it has no schedule.
    package var defaultInterval: Duration { .zero }

    package func shape(_ body: JSON, of reply: Reply, options: DocumentOptions) throws(PollError) -> Reading {
        Reading(data: try options.selection(from: body, within: reply.growthLimit))
    }
}
