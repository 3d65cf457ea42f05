import Documents
import Timekeeping

/// The data of a news feed, whatever its format.
struct Syndication {
    struct Link {
        let written: String
        let base: LinkBase

        init?(_ written: String?, base: LinkBase) {
            guard let written = clean(written) else { return nil }
            self.written = written
            self.base = base
        }

        fileprivate var resolved: String? { clean(base.resolve(written)) }
    }

    struct Item {
        var id: String?
        var title: String?
        var url: Link?
        /// The item's dates as written, the preferred first.
        var dates: [String?]
        var summary: String?
        var enclosure: Link?

        fileprivate var json: JSON {
            let published = dates.lazy.compactMap { $0.flatMap { Timestamp(lenient: $0) } }.first?.wholeSeconds
            let title = clean(title)
            let summary = clean(summary)
            // Windows remember ids, so what goes into this hash cannot change without announcing old items again.
            let content = { [title, published, summary, enclosure?.written].map { $0 ?? "" }.joined(separator: "\0") }
            return JSON(texts: [
                "id": clean(id) ?? url?.written ?? Digest(of: content()).description,
                "title": title,
                "url": url?.resolved,
                "published": published,
                "summary": summary,
                "enclosure": enclosure?.resolved,
            ])
        }
    }

    static let rules = DefaultRules().list("items") {
        $0.key = "id"
        $0.window = true
        $0.holdsNews = true
    }

    var title: String?
    var items: [Item]

    var reading: Reading {
        Reading(data: JSON(object: ["title": clean(title).map { JSON($0) }, "items": JSON(array: items.map(\.json))]))
    }
}

/// The text without control characters, other than tabs and line breaks within it.
private func clean(_ text: String?) -> String? {
    func isControl(_ scalar: Unicode.Scalar) -> Bool {
        (scalar.value < 0x20 && scalar != "\n" && scalar != "\t") || (0x7F...0x9F).contains(scalar.value)
    }
    guard var text else { return nil }
    if text.unicodeScalars.contains(where: isControl) { text.unicodeScalars.removeAll(where: isControl) }
    return text.nonBlank
}
