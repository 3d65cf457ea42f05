import Documents

/// What tells one news item from another, beside its id. A window keeps it for each item that leaves.
struct Story: Hashable {
    /// In Unicode scalars. It bounds a window's memory.
    private static let longestTitle = 500

    private(set) var title: String?
    /// In RFC 3339 and UTC, so later dates sort later.
    private(set) var date: String?
    /// A digest of the link, which is only ever compared.
    private(set) var link: String?
    /// A digest of the summary.
    private(set) var text: String?
    /// Whether the title is all that is known.
    private(set) var isPartial = false

    init(of item: JSON) {
        func digest(of name: String) -> String? { item[name]?.string.map { String(Digest(of: $0).low, radix: 36) } }
        title = item["title"]?.string.map { String($0.unicodeScalars.prefix(Self.longestTitle)) }
        date = item["published"]?.string
        link = digest(of: "url")
        text = digest(of: "summary")
    }

    /// Reads what `stored` wrote.
    init?(stored json: JSON) {
        guard json.kind == .object else { return nil }
        title = json["title"]?.string
        date = json["published"]?.string
        link = json["link"]?.string
        text = json["text"]?.string
        isPartial = json["partial"] == true
    }

    var stored: JSON {
        JSON(object: [
            "title": title.map { JSON($0) }, "published": date.map { JSON($0) }, "link": link.map { JSON($0) },
            "text": text.map { JSON($0) }, "partial": isPartial ? JSON(true) : nil,
        ])
    }

    /// The link, title and date, which an edit of the summary leaves as they are.
    var heading: Story {
        var heading = self
        heading.text = nil
        return heading
    }

    /// What holds of it however its item is read. Nil if it has no title.
    var partial: Story? {
        guard title != nil else { return nil }
        var partial = heading
        partial.date = nil
        partial.link = nil
        partial.isPartial = true
        return partial
    }

    /// The item with this story's title and date in place of its own, where both have one.
    func restoring(_ item: JSON) -> JSON {
        let own = Story(of: item)
        var restored = item
        if let title, own.title != nil, own.title != title { restored = restored.replacing("title", with: JSON(title)) }
        if let date, own.date != date { restored = restored.replacing("published", with: JSON(date)) }
        return restored
    }
}

extension JSON {
    /// The object with another value for a member that it has.
    func replacing(_ name: String, with value: JSON) -> JSON {
        JSON(members: (members ?? []).map { $0.name == name ? (name, value) : $0 })
    }
}
