import Client
import Display
import Documents
import Timekeeping

/// A chart's entries, with their covers and how each moved at the last change.
struct ChartView {
    private let feed: String
    /// By id. Nil if what came before is not known.
    private let formerRanks: [String: Int]?

    init(of snapshot: Snapshot, client: DaemonClient) {
        feed = snapshot.feed
        let before = snapshot.changedAt.flatMap { try? client.snapshot(of: snapshot.feed, at: $0 - .milliseconds(1)) }
        formerRanks = before?.data?["items"].map { items in
            let ranks = items.eachElement.compactMap { item in item["rank"]?.int.map { (item["id"]?.string ?? "", $0) }
            }
            return Dictionary(ranks) { first, _ in first }
        }
    }

    func html(_ items: some Sequence<JSON>, isBrief: Bool) -> Fragment {
        let entries = items.map { item -> Fragment in
            let id = item["id"]?.string ?? ""
            let cover = item["artwork"] == nil ? "/blank.svg" : address(["feeds", feed, "cover"], [("id", id)])
            let name = (item["name"]?.string ?? "Untitled").cut(to: 200)
            return """
                <li>\(with: item["rank"]?.int, { "<span class='rank'>\($0)</span>" })\
                <img src="\(cover)" alt="" width="44" height="44" loading="lazy">\
                <span class="song"><b>\(outsideLink(name, to: isBrief ? nil : item["url"]?.string))</b>\
                <small>\((item["artist"]?.string ?? "").cut(to: 200))</small></span>\
                \(if: !isBrief, run(of: item))\(move(of: item))</li>
                """
        }
        return "<ol class='chart'>\(each: entries)</ol>"
    }

    /// Its peak, which leads to the plot of its rank, or else its release date.
    private func run(of item: JSON) -> Fragment {
        guard item["rank"] != nil, let id = item["id"] else { return "<small>\(cell(item["released"]))</small>" }
        let path = "/items/\(Pointer.segment(key: "id", value: id, occurrence: 1))/rank"
        let text = item["peak"]?.int.map { "peak \($0)" } ?? "plot"
        return "<small>\(link(text, to: address(["feeds", feed], [("path", path)])))</small>"
    }

    private func move(of item: JSON) -> Fragment {
        guard let formerRanks, let rank = item["rank"]?.int else { return "" }
        guard let former = formerRanks[item["id"]?.string ?? ""] else { return "<span class='move new'>new</span>" }
        let places = (Number(former) - Number(rank)).magnitude.description
        if rank < former { return "<span class='move up' title='Up from #\(former)'>▲ \(places)</span>" }
        if rank > former { return "<span class='move down' title='Down from #\(former)'>▼ \(places)</span>" }
        return "<span class='move' title='No move'>–</span>"
    }
}

extension Context {
    func news(_ items: some Sequence<JSON>, isBrief: Bool) -> Fragment {
        let entries = items.map { item -> Fragment in
            let title = outsideLink((item["title"]?.string ?? "Untitled").cut(to: 300), to: item["url"]?.string)
            let summary = isBrief ? nil : item["summary"]?.string.map { plainText(fromHTML: $0.cut(to: 5000)) }
            return """
                <li><p class="told"><span>\(title)</span>\
                \(with: item["published"]?.timestamp, { "<small class='when'>\(age($0))</small>" })</p>\
                \(with: summary, { "<p class='faint'>\($0.cut(to: 400))</p>" })</li>
                """
        }
        return "<ul class='stories'>\(each: entries)</ul>"
    }

    func warnings(_ items: some Sequence<JSON>, isBrief: Bool) -> Fragment {
        let entries = items.map { item -> Fragment in
            let level = item["level"]?.string ?? ""
            let tone = ["extreme": "alarm", "severe": "bad", "moderate": "caution"][level] ?? "plain"
            let period = ["from", "until"].compactMap { name in
                item[name]?.timestamp.map { "\(name) \(clock.text($0).dropLast(":00".count))" }
            }
            let texts = (isBrief ? [] : ["area", "headline", "description"]).map { name -> Fragment in
                "\(with: item[name]?.string, { "<p>\($0.cut(to: 3000))</p>" })"
            }
            return """
                <li><p>\(badge(level, tone: tone)) <b>\(cell(item["event"]))</b></p>\
                <p class="faint">\(period.suffix(isBrief ? 1 : 2).joined(separator: " "))</p>\(each: texts)</li>
                """
        }
        return "<ul class='stories'>\(each: entries)</ul>"
    }
}
