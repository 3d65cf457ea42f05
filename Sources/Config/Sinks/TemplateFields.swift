import Documents

/// The names that a field of a sink's template can start with.
package enum TemplateFields {
    static let ofEvents = ["id", "time", "feed", "type", "name", "summary", "data", "changes", "error"]
    /// Under `each = "change"`.
    package static let ofChanges = [
        "op", "path", "label", "record", "old", "new", "from", "to", "level", "direction", "counts", "item",
    ]
    /// What a `body` also sees: the message as it was worded, and how many it gathers.
    static let ofMessages = ["title", "message", "link", "picture", "count"]
}

extension SinkConfig {
    /// Not a mistake, since such a field is only left empty.
    func warnOfUnknownFields(in table: Table) {
        let known = TemplateFields.ofEvents + (message.each == .change ? TemplateFields.ofChanges : [])
        warn(of: message.title, at: table["title"], knowing: known)
        warn(of: message.text, at: table["message"], knowing: known)
        warn(of: message.link, at: table["link"], knowing: known)
        if case .webhook(let webhook) = target {
            warn(of: webhook.body?.template, at: table["body"], knowing: known + TemplateFields.ofMessages)
        }
    }

    private func warn(of template: Template?, at setting: Setting?, knowing known: [String]) {
        for field in template?.fields ?? [] {
            guard let name = field.firstStep, !known.contains(name) else { continue }
            setting?.warn("no event has \"\(name)\", so {\(field.text)} stays empty: \(advice(on: name, known: known))")
        }
    }

    private func advice(on name: String, known: [String]) -> String {
        if TemplateFields.ofChanges.contains(name) { return "it needs each = \"change\"" }
        if let nearest = name.nearest(in: known) { return "did you mean \"\(nearest)\"?" }
        let holder = message.each == .change ? "item" : "data"
        return "did you mean \"\(holder).\(name)\"?"
    }
}
