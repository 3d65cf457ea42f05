import Documents

/// The text that a news item has in `media:`, `itunes:` and `dc:` elements, for where the usual ones are missing.
struct StandIns {
    var title: String?
    var summary: String?
    var date: String?
}

extension XMLElement {
    var standIns: StandIns {
        StandIns(
            title: text(.dublinCore, "title") ?? mediaText("title") ?? text(.iTunes, "title"),
            summary: mediaText("description") ?? text(.iTunes, "summary") ?? text(.dublinCore, "description")
                ?? text(.iTunes, "subtitle"),
            date: text(.dublinCore, "date"))
    }

    /// Media RSS may put it in the item, in a group or in a content element.
    private func mediaText(_ name: String) -> String? {
        if let own = text(.media, name) { return own }
        for holder in children where holder.belongs(to: .media) && ["group", "content"].contains(holder.name) {
            if let inner = holder.mediaText(name) { return inner }
        }
        return nil
    }

    private func text(_ vocabulary: Vocabulary, _ name: String) -> String? {
        children.lazy.filter { $0.name == name && $0.belongs(to: vocabulary) }.compactMap(\.text.nonBlank).first
    }

    /// By its usual prefix too, since feeds misspell a namespace, or leave it undeclared.
    private func belongs(to vocabulary: Vocabulary) -> Bool {
        prefix == vocabulary.prefix || namespace == vocabulary.namespace
    }
}

private struct Vocabulary {
    static let media = Vocabulary(prefix: "media", namespace: "http://search.yahoo.com/mrss/")
    static let iTunes = Vocabulary(prefix: "itunes", namespace: "http://www.itunes.com/dtds/podcast-1.0.dtd")
    static let dublinCore = Vocabulary(prefix: "dc", namespace: "http://purl.org/dc/elements/1.1/")

    let prefix: String
    let namespace: String
}
