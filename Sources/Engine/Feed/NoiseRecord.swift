import Feeds

/// Which of a feed's last eight `changed` events held only timestamps and the like.
struct NoiseRecord: Sendable {
    /// A bit for each event, the newest lowest.
    private(set) var bits: UInt8
    /// The name of a member that lately held news. Judging a name is dear, and most events repeat the last one's.
    private var newsName: String?

    init(bits: UInt8 = 0) { self.bits = bits }

    var isNoisy: Bool { bits.nonzeroBitCount >= 3 }

    mutating func add(_ changes: ChangeList) {
        bits <<= 1
        if let newsName, changes.contains(where: { $0.path.utf8.reversed().starts(with: newsName.utf8.reversed()) }) {
            return
        }
        guard let news = changes.first(where: { ![$0].looksLikeNoise }) else {
            bits |= 1
            return
        }
        // A timestamp that comes or goes is news, but its next change may not be.
        newsName = news.op == .changed ? news.path.lastIndex(of: "/").map { String(news.path[$0...]) } : nil
    }
}
