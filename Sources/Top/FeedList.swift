import Client
import Documents

/// The first page: every feed, or those that a search finds.
struct FeedList {
    private(set) var all: [Snapshot] = []
    private(set) var shown: [Snapshot] = []
    private(set) var search = ""
    var selection = Selection()

    var selected: Snapshot? { shown.dropFirst(selection.index).first }

    /// The selection stays on its feed, wherever that now is.
    mutating func update(feeds: [Snapshot]? = nil, search: String? = nil, height: Int) {
        let name = selected?.feed
        all = feeds ?? all
        self.search = search ?? self.search
        let words = self.search.folded.split(separator: " ").map(String.init)
        shown = all.filter { feed in
            words.allSatisfy { "\(feed.feed) \(feed.state) \(feed.valueCell.text)".folded.includes($0) }
        }
        selection.select(shown.firstIndex { $0.feed == name } ?? selection.index, of: shown.count, height: height)
    }
}
