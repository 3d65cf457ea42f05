import Documents

/// The `json` and `xml` providers, which take any document at the feed's `url`.
struct AnyDocument<Body: ReplyBody>: Provider {
    let name: String
    var listsShapeData = false
    var defaultURL: String? { nil }
    var defaultInterval: Duration { .seconds(5 * 60) }

    func shape(_ body: Body, of reply: Reply, options: DocumentOptions) throws(PollError) -> Reading {
        Reading(data: try options.selection(from: body.asJSON, within: reply.growthLimit))
    }
}
