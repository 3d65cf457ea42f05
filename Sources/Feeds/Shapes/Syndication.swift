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
        var standIns = StandIns()

        fileprivate func json(as edition: Edition) -> JSON {
            let extra = edition >= .second ? standIns : StandIns()
            return JSON(texts: [
                "id": clean(id) ?? url?.written ?? contentID(as: edition),
                "title": clean(title) ?? clean(extra.title),
                "url": url?.resolved,
                "published": published(as: edition),
                "summary": clean(summary) ?? clean(extra.summary),
                "enclosure": enclosure?.resolved,
            ])
        }

        private func published(as edition: Edition) -> String? {
            let read = edition >= .second ? Timestamp.init(lenient:) : Timestamp.init(asFirstReleaseRead:)
            let written = edition >= .second ? dates + [standIns.date] : dates
            for case let text? in written {
                if let time = read(text) { return time.wholeSeconds }
            }
            return nil
        }

        /// Windows remember ids, so this stays as the first edition made it, or old items would be announced again.
        /// Only an item in which that edition found nothing at all goes by its stand-ins.
        private func contentID(as edition: Edition) -> String {
            var parts = [clean(title), published(as: .first), clean(summary), enclosure?.written]
            if edition >= .second, parts.allSatisfy({ $0 == nil }) {
                parts = [standIns.title, standIns.date, standIns.summary, nil]
            }
            return Digest(of: parts.map { $0 ?? "" }.joined(separator: "\0")).description
        }
    }

    static let rules = DefaultRules().list("items") {
        $0.key = "id"
        $0.window = true
        $0.holdsNews = true
    }

    var title: String?
    var standInTitle: String?
    /// Made one at a time, since an item takes far more memory than the few bytes that a reply may spend on it.
    var items: any Sequence<Item>

    func reading(as edition: Edition, within limit: GrowthLimit) throws(PollError) -> Reading {
        let title = clean(title) ?? (edition >= .second ? clean(standInTitle) : nil)
        var shaped: [JSON] = []
        var bytes = 0
        for item in items {
            let json = item.json(as: edition)
            bytes += json.byteCount
            try limit.check(bytes, cause: "once each item has an id and its links are joined to their base")
            shaped.append(json)
            try limit.check(itemCount: shaped.count)
        }
        let list = JSON(array: shaped)
        return Reading(data: JSON(object: ["title": title.map { JSON($0) }, "items": list]))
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
