import Documents
import Feeds
import Store
import Timekeeping

/// What a feed had stored at one moment, for a derived feed to read.
struct Input: Sendable {
    struct Data: Sendable {
        let time: Timestamp
        let byteCount: Int
        /// Nil if it has to be read from the store.
        let inMemory: JSON?
        /// Changes when the data may differ for another reason than news, such as a new way of reading replies.
        let making: String
    }

    let name: String
    /// Changes when the feed starts afresh for an edit.
    let identity: Digest?
    let data: Data?
    /// Whether it has no data, and a poll that should bring some is on its way.
    let isAwaited: Bool
    /// When each of its members last changed by an edit of `values`.
    let editTimes: [String: Timestamp]

    init(_ feed: FeedRunner) {
        let record = feed.record
        name = feed.config.name
        identity = record.identity
        isAwaited = feed.state == .pending
        editTimes = record.valueMarks.editTimes
        guard record.hasData, let time = record.versionTime else {
            data = nil
            return
        }
        data = Data(
            time: time, byteCount: record.dataBytes, inMemory: feed.latest?.time == time ? feed.latest?.data : nil,
            making: record.making)
    }
}

extension FeedRecord {
    /// Whether a derived feed that has read `old` has to read again.
    func isNewInput(after old: FeedRecord) -> Bool {
        guard hasData, old.hasData else { return hasData != old.hasData || (error == nil) != (old.error == nil) }
        return versionTime != old.versionTime || edition != old.edition
    }

    fileprivate var making: String { "\(edition.rawValue) \(Lineage(checkpoint)?.series ?? "")" }
}
