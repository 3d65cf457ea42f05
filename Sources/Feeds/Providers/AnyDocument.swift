import Documents

/// The `json` and `xml` providers: the data is the reply, or what `select` or `fields` take from it.
struct AnyDocument<Body: ReplyBody>: Provider {
    let name: String
    var kind: FeedKind { .any }
    var keys: Set<String> { ["select", "fields"] }
    var defaultURL: String? { nil }
    var defaultInterval: Duration { .seconds(5 * 60) }

    func shape(_ body: Body, of reply: Reply, options: FeedOptions) throws(PollError) -> Reading {
        var data = try selection(from: body.asJSON, options: options)
        if !options.lists.isEmpty, Body.self == XMLElement.self {
            // XML cannot show that a lone element is a list. Outer lists go first, as inner paths lead through them.
            for list in options.lists.sorted(by: { $0.path.depth < $1.path.depth }) {
                data = try failingPoll(list.path.wrappingInLists(in: data))
            }
        }
        return Reading(data: data)
    }

    private func selection(from document: JSON, options: FeedOptions) throws(PollError) -> JSON {
        if let select = options.select { return try value(at: select, in: document, for: "select") }
        guard let fields = options.fields else { return document }
        var members: [(name: String, value: JSON)] = []
        for (name, path) in fields {
            members.append((name, try value(at: path, in: document, for: "field \"\(name)\"")))
        }
        return JSON(members: members)
    }

    private func value(at path: JSONPath, in document: JSON, for purpose: String) throws(PollError) -> JSON {
        let matches = try failingPoll(path.values(in: document))
        guard path.isSingular else { return JSON(array: matches) }
        guard let match = matches.first else {
            let hint = path.nearMiss(in: document).map { "; did you mean \"\($0.printable)\"?" } ?? ""
            throw PollError(.shape, "\(purpose): \(path) matches nothing in the reply\(hint)")
        }
        return match
    }
}
