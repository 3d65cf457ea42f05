import Documents
import Store

/// What a `changed` event has to offer beyond its summary: links, a picture, and the items that are new.
struct News {
    private let event: Event
    private let changes: JSON
    private let background: Background
    private let readsData: Bool

    init(of event: Event, background: Background, readsData: Bool) {
        self.event = event
        changes = event.json["changes"] ?? []
        self.background = background
        self.readsData = readsData
    }

    /// Adds the link and picture of the item that the summary leads with. Several new items each get a line.
    func enrich(_ message: inout Message, listingAtMost most: Int) {
        let leader = leadingChange(in: message.subject)
        let item = leader.flatMap { $0.item(in: readsData ? background.data(for: $0) : nil) }
        message.link = item?.link
        message.picture = item?.picture
        guard most > 0 else { return }

        var lines: [Message.Line] = []
        var newItems = 0
        var hasOtherChanges = false
        for change in changes.eachElement {
            guard change["op"]?.string == "added", let item = change.wholeItem, let link = item.link else {
                hasOtherChanges = true
                continue
            }
            newItems += 1
            if newItems <= most { lines.append(Message.Line(text: name(of: item, in: change), link: link)) }
        }
        guard let first = lines.first else { return }
        // The summary will do for a lone new item, unless it leads with something else or has cut the name short.
        let isCut = !hasOtherChanges && message.subject.contains("…")
        guard newItems > 1 || first.link != message.link || isCut else { return }
        message.lines = hasOtherChanges ? message.lines + lines : lines
        message.omittedLines = newItems - lines.count
    }

    /// The change whose item the summary names first, or else the first of all.
    private func leadingChange(in summary: String) -> JSON? {
        let words = Array(summary.utf8)
        var leader: (change: JSON, place: Int)?
        for change in changes.eachElement {
            guard let label = change["label"]?.string else { continue }
            // A summary shortens long names, and may quote them.
            let start = Array(label.utf8.prefix(40))
            let quote = [UInt8(ascii: "\"")]
            let quoted = quote + start + (start.count < 40 ? quote : [])
            let place = words.firstRange(of: quoted) ?? words.firstRange(of: start + ":".utf8)
            if let place = place?.lowerBound, place < leader?.place ?? .max { leader = (change, place) }
        }
        return leader?.change ?? changes[0]
    }

    private func name(of item: JSON, in change: JSON) -> String {
        let name = item.label ?? item["summary"]?.string ?? change["label"]?.string ?? "untitled"
        let rank = change["to"]?.int.map { "#\($0) " } ?? ""
        return rank + name.shortened(to: Wording.longestTitle).printable
    }
}
