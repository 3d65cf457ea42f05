import Config
import Documents
import Feeds
import Store
import Timekeeping

/// The runs of a chart's items, as the store keeps them: `{chart, runs}` in a note.
///
/// They outlast an edit that only keeps another part of the same chart, such as one more name in `artists`.
struct StoredChart: Sendable {
    /// The keys that say which chart a feed reads.
    private static let chartKeys = ["provider", "url", "query", "country", "chart", "unix_socket", "command", "file"]
    /// The most history that is gone through to find the runs of a feed that has none stored.
    private static let maxScannedBytes = 256 << 20

    private(set) var runs = ChartRuns()
    private var isStored = false
    /// Stands for the chart.
    private let mark: JSON

    /// `hasData` says that the feed's latest versions are of this chart.
    init(of feed: FeedConfig, hasData: Bool, in reader: any StoreReader) throws(StoreError) {
        let marks = feed.dataMarks.json
        mark = JSON(Digest(of: JSON(array: Self.chartKeys.compactMap { marks[$0] }).bytes).description)
        if let note = try reader.document(.chart, named: feed.name), note["chart"] == mark {
            runs = ChartRuns(stored: note["runs"] ?? [])
            isStored = true
        } else if hasData {
            try findRuns(inHistoryOf: feed.name, reader: reader)
        }
    }

    /// What to store after a poll, if anything. `newRuns` is nil if it left them as they were.
    func write(_ newRuns: ChartRuns?, of feed: String) -> Write? {
        guard newRuns != nil || !isStored else { return nil }
        let note = JSON(object: ["chart": mark, "runs": (newRuns ?? runs).stored])
        return .note(.chart, name: feed, value: note.bytes)
    }

    /// An earlier release kept no runs, but its versions show them.
    private mutating func findRuns(inHistoryOf feed: String, reader: any StoreReader) throws(StoreError) {
        var scannedBytes = 0
        var upcoming = try reader.firstVersionOfSeries(of: feed)
        while let version = upcoming, scannedBytes < Self.maxScannedBytes {
            runs.note(storedData: version.data, at: version.time)
            scannedBytes += version.data.byteCount
            upcoming = try reader.version(of: feed, from: version.time + .milliseconds(1), earlier: version)
        }
    }
}

extension Assessor {
    func readChart(in replies: [Reply], bodyDigest: Digest?) {
        let feed = poll.assessment.feed
        let record = poll.assessment.record
        store.read(bytes: record.needsRereading(by: feed.recipe) ? nil : record.dataBytes) {
            reader throws(StoreError) in
            try StoredChart(of: feed, hasData: record.hasData, in: reader)
        } then: { chart in
            let cost = Cost(bytes: replies.reduce(0) { $0 + feed.recipe.costs.reading($1.body).bytes })
            advance(at: cost) { try $0.read(chart: replies, bodyDigest: bodyDigest, after: chart.get()) }
        }
    }
}
