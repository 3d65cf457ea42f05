import Config
import Documents
import Feeds
import HTTP
import Store
import Timekeeping

/// Works out what a poll means: the feed's next record, and what to store with it. It may run on any thread.
struct Assessment {
    enum Result: String, CaseIterable { case unchanged, changed, failed }

    private static let largestAtHand = 64 << 10

    private(set) var record: FeedRecord
    /// The feed's newest version, if it is at hand.
    private(set) var latest: Version?
    private(set) var commit = Commit()
    /// Whether the record differs in more than its times. If not, storing it can wait.
    private(set) var mustSave = false
    private(set) var result = Result.unchanged

    private let feed: FeedConfig
    private let store: Store
    private let now: Timestamp

    init(feed: FeedConfig, record: FeedRecord, latest: Version?, store: Store, now: Timestamp) {
        self.feed = feed
        self.record = record
        self.latest = latest
        self.store = store
        self.now = now
    }

    mutating func assess(_ fetched: Fetched, secrets: SecretGuard) {
        // A failure at any step must leave no trace of the steps before it.
        var trial = self
        do {
            switch fetched {
            case .reply(let response): try trial.take(response, secrets: secrets)
            case .pages(let reading, let headers):
                try trial.take(reading, secrets: secrets)
                trial.succeed(headers: headers)
            case .failure(let error): throw error
            case .cutOff: trial.record.retryIn = nil
            case .withheld: break
            }
            self = trial
        } catch {
            fail(secrets.mask(error as? PollError ?? PollError(.parse, "\(error)")))
        }
    }

    private mutating func take(_ response: HTTPResponse, secrets: SecretGuard) throws {
        let (recipe, before) = (feed.recipe, record)
        let digest = response.isSuccess ? Digest(of: response.body) : nil
        let isNotModified = response.status == 304 && record.hasData
        var reading: Reading?
        if let longPoll = feed.longPoll, case .header(let name) = longPoll.cursor, response.isSuccess || isNotModified {
            record.cursor = longPoll.cursor(after: record.cursor, header: response.headers[name])
        }
        // To a server that sends only what is new, the same body under a new cursor is a new message.
        let isRepeat =
            digest != nil && digest == record.bodyDigest && (!recipe.options.delta || record.cursor == before.cursor)
        if recipe.provider.dependsOnClock {
            reading = try readAgainstClock(response, isNotModified: isNotModified, isRepeat: isRepeat)
        } else if !isNotModified && !isRepeat && !isEmptyWait(response) {
            reading = try recipe.read(Reply(response, at: now))
        }
        if let reading {
            if let longPoll = feed.longPoll, case .path(let path) = longPoll.cursor {
                record.cursor = longPoll.cursor(after: record.cursor, match: try reading.lastMatch(of: path))
            }
            record.bodyDigest = digest ?? record.bodyDigest
            try take(reading, secrets: secrets)
        } else if record.mustCompare && !recipe.options.delta {
            try compare(nil)
        }
        record.etag = response.headers["ETag"] ?? (isNotModified ? before.etag : nil)
        record.lastModified = response.headers["Last-Modified"] ?? (isNotModified ? before.lastModified : nil)
        if (record.etag, record.lastModified, record.cursor) != (before.etag, before.lastModified, before.cursor) {
            mustSave = true
        }
        succeed(headers: response.headers)
    }

    /// Whether a long poll's server has said that nothing happened by sending nothing.
    private func isEmptyWait(_ response: HTTPResponse) -> Bool {
        guard let longPoll = feed.longPoll, record.hasData, response.isSuccess else { return false }
        return response.status == 204 || (longPoll.delta && response.body.allSatisfy { $0 <= 0x20 })
    }

    /// A forecast means something else an hour later, so its last body is kept and read again after a 304.
    private mutating func readAgainstClock(_ response: HTTPResponse, isNotModified: Bool, isRepeat: Bool) throws
        -> Reading
    {
        var reply = Reply(response, at: now)
        if isNotModified,
            let body = try store.read({ [feed] reader throws(StoreError) in try reader.note(.reply, named: feed.name) })
        {
            reply = Reply(status: 200, body: body, charset: nil, receivedAt: now)
        } else if !isRepeat {
            commit.writes.append(.note(.reply, name: feed.name, value: response.body))
        }
        return try feed.recipe.read(reply)
    }

    private mutating func take(_ reading: Reading, secrets: SecretGuard) throws {
        let warnings = reading.warnings.map(secrets.mask)
        if warnings != record.replyWarnings { (record.replyWarnings, mustSave) = (warnings, true) }
        let data = reading.data
        guard record.hasData else {
            remember(feed.recipe.begin(with: data, at: now), data: data, replacing: nil, dataIsNew: true)
            keep(data, after: nil)
            return announce(
                NewEvent(
                    .initial, feed: feed.name, time: now, summary: feed.recipe.summary(feed: feed.name, initial: data),
                    data: data))
        }
        let needsComparing =
            feed.recipe.options.delta
            ? data.elements?.isEmpty != true : record.mustCompare || Digest(of: data.bytes) != record.dataDigest
        if needsComparing { try compare(data) }
    }

    /// Nil compares the stored data with itself, which is how a pending `confirm` counts a poll that found the same.
    private mutating func compare(_ new: JSON?) throws {
        let (previous, memory) = try storedData()
        var data = new ?? previous.data
        let verdict = try feed.recipe.compare(previous: previous.data, memory: memory, new: data, at: now)
        // The same data in another spelling is no new version.
        let dataIsNew = !verdict.changes.isEmpty ? !data.isIdentical(to: previous.data) : data != previous.data
        if dataIsNew { keep(data, after: previous) } else { data = previous.data }
        remember(verdict, data: data, replacing: memory, dataIsNew: dataIsNew)
        guard !verdict.changes.isEmpty else { return }
        let summary = feed.recipe.summary(feed: feed.name, changes: verdict.changes, data: data)
        announce(
            NewEvent(
                .changed, feed: feed.name, time: now, summary: summary,
                changes: JSON(array: verdict.changes.map(\.json))))
    }

    private func storedData() throws -> (Version, memory: JSON?) {
        if let latest, latest.time == record.versionTime, !record.hasMemory { return (latest, nil) }
        return try store.read { reader throws(StoreError) in
            guard let time = record.versionTime, let version = try reader.version(of: feed.name, from: time) else {
                throw StoreError("the stored snapshot is missing; `pollerd reset \(feed.name)` starts the feed afresh")
            }
            return (version, record.hasMemory ? try reader.memory(of: feed.name, data: version.data) : nil)
        }
    }

    private mutating func keep(_ data: JSON, after previous: Version?) {
        // Versions are ordered by time, even if the clock steps back.
        let time = max(now, record.versionTime.map { $0 + .milliseconds(1) } ?? now)
        let (version, row) = Version.make(data, at: time, after: previous)
        commit.writes.append(.version(feed: feed.name, row))
        latest = data.byteCount <= Self.largestAtHand ? version : nil
        commit.needsFlush = true
        (record.versionTime, record.dataDigest, record.dataBytes) = (time, row.digest, data.byteCount)
        record.headline = feed.recipe.headline(of: data)
    }

    private mutating func remember(_ verdict: Verdict, data: JSON, replacing old: JSON?, dataIsNew: Bool) {
        // The memory is stored in terms of the data, so new data means writing it again.
        if verdict.memory?.bytes != old?.bytes || (dataIsNew && old != nil) {
            commit.writes.append(.memory(verdict.memory, of: feed.name, data: data))
        }
        if (verdict.isConfirming, verdict.warnings) != (record.mustCompare, record.ruleWarnings) { mustSave = true }
        (record.hasMemory, record.mustCompare, record.ruleWarnings) = (
            verdict.memory != nil, verdict.isConfirming, verdict.warnings
        )
    }

    private mutating func announce(_ event: NewEvent) {
        commit.events.append(event)
        (record.changedAt, result) = (now, .changed)
    }

    private mutating func succeed(headers: HTTPHeaders) {
        if record.isOutageTold {
            let polls =
                record.failures == 0 ? "" : " after \(counted(record.failures, "failed poll"))"
            commit.events.insert(
                NewEvent(.recovered, feed: feed.name, time: now, summary: summary("recovered\(polls)")), at: 0)
        }
        if record.error != nil { mustSave = true }
        (record.error, record.failures, record.isOutageTold, record.retryIn) = (nil, 0, false, nil)
        (record.checkedAt, record.succeededAt) = (now, now)
        record.freshFor = feed.obeysCache ? headers.freshness(at: now) : nil
    }

    private mutating func fail(_ error: PollError) {
        (result, mustSave) = (.failed, true)
        (record.error, record.checkedAt, record.freshFor) = (error, now, nil)
        record.failures += 1
        guard !record.isOutageTold, record.failures >= feed.failAfter || !record.hasData else { return }
        record.isOutageTold = true
        commit.events.append(
            NewEvent(
                .failed, feed: feed.name, time: now, summary: summary("failing: \(error.message)"), error: error.json))
    }

    private func summary(_ text: String) -> String {
        let scalars = "\(feed.name): \(text)".unicodeScalars
        return scalars.count <= 240 ? String(scalars) : String(String.UnicodeScalarView(scalars.prefix(239))) + "…"
    }
}
