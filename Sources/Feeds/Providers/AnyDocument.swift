import Documents

/// The `json`, `xml`, `csv` and `text` providers, which take any document in their format.
struct AnyDocument<Body: ReplyBody>: Provider {
    let name: String
    var listsShapeData = false
    var defaultURL: String? { nil }
    var defaultInterval: Duration { .seconds(5 * 60) }

    func shape(_ body: Body, of reply: Reply, options: DocumentOptions) throws(PollError) -> Reading {
        Reading(data: try options.selection(from: body.asJSON, within: body.growthLimit(of: reply)))
    }
}
