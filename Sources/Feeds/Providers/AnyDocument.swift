import Documents

/// The `json` and `xml` providers: the data is the reply, or what `select` or `fields` take from it.
struct AnyDocument<Body: ReplyBody>: Provider {
    let name: String
    var kind: FeedKind { .any }
    var keys: Set<String> { ["select", "fields"] }
    var defaultURL: String? { nil }
    var defaultInterval: Duration { .seconds(5 * 60) }

    func shape(_ body: Body, of reply: Reply, options: FeedOptions) throws(PollError) -> Reading {
        let document = body.asJSON
        if let select = options.select {
            return Reading(data: try value(at: select, in: document, for: "select"))
        }
        guard let fields = options.fields else { return Reading(data: document) }
        var members: [(name: String, value: JSON)] = []
        for (name, path) in fields {
            members.append((name, try value(at: path, in: document, for: "field \"\(name)\"")))
        }
        return Reading(data: JSON(members: members))
    }

    private func value(at path: JSONPath, in document: JSON, for purpose: String) throws(PollError) -> JSON {
        let matches = try failingPoll(path.values(in: document))
        guard path.isSingular else { return JSON(array: matches) }
        guard let match = matches.first else {
            throw PollError(.shape, "\(purpose): \(path) matches nothing in the reply")
        }
        return match
    }
}
