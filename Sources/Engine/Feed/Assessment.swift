import Config
import Documents
import Feeds
import Store
import Timekeeping

/// Works out what a poll means: the feed's next record, and what to store with it.
///
/// It is pure, so it may run on any thread. It goes in steps, since it may turn out to need something from the store.
struct Assessment: Sendable {
    enum Result: String, CaseIterable { case unchanged, changed, failed }

    enum Step: Sendable {
        case read
        /// The same reply means something else by now, so the copy that was kept of it is to be read again.
        case readKeptReply
        /// A chart's reply, or its pages, can only be read with what the store knows of its items.
        case readChart([Reply], bodyDigest: Digest?)
        /// Nil compares the stored data with itself, which is how a pending `confirm` counts a poll that found the same.
        case compare(JSON?)
        /// The verdict holds unless the store knows of an item that it takes to be new to a window.
        indirect case checkWindows(Draft)
        /// The store did know of such items, or the comparison has proved too long for the loop.
        indirect case compareAgain(Subject, isCostly: Bool)
        case backfill(FetchedPast)
        case done
    }

    /// What new data is compared with.
    struct Baseline: Sendable {
        let version: Version
        let memory: StoredMemory?

        var byteCount: Int { version.data.byteCount + (memory?.json.byteCount ?? 0) }
    }

    /// All that a verdict is made from.
    struct Subject: Sendable {
        let new: JSON
        let baseline: Baseline
        var departures: [Int: KnownDepartures] = [:]
    }

    struct Draft: Sendable {
        let subject: Subject
        let verdict: Verdict
    }

    private static let largestInMemory = 64 << 10
    private static let longestSummary = 240

    let feed: FeedConfig
    let fetched: Fetched
    let now: Timestamp
    private(set) var nextStep = Step.read
    private(set) var record: FeedRecord
    /// The feed's newest version, if it is in memory.
    private(set) var latest: Version?
    private(set) var commit = Commit()
    /// Whether the record differs in more than its times. If not, storing it can wait.
    private(set) var mustSave = false
    private(set) var result = Result.unchanged
    /// The versions that `commit` puts before all others of the feed's data, oldest first.
    private(set) var backfilled: [(time: Timestamp, data: JSON)] = []
    /// The data of the version in `commit`, if it has one.
    private(set) var newData: JSON?
    private(set) var hasSucceeded = false
    private(set) var hasCorrectedClock = false
    /// For the values that use `past`.
    var recalled = Past()

    /// The new data as the release that stored the old would have read it, on the first poll after an upgrade.
    private var asReadBefore: JSON?
    /// What the poll brought for `backfill`, until that has had its turn.
    private var past: FetchedPast?
    private var valueEdit: ValueEdit?
    private let recordBefore: FeedRecord

    init(of fetched: Fetched, feed: FeedConfig, record: FeedRecord, latest: Version?, at now: Timestamp) {
        self.fetched = fetched
        self.feed = feed
        self.record = record
        self.latest = latest
        self.now = now
        recordBefore = record
        past = fetched.past
    }

    /// Takes one more step. If that throws, the poll has failed, and leaves no other trace.
    mutating func advance(by step: (inout Assessment) throws -> Void) {
        nextStep = .done
        do {
            try step(&self)
            if case .done = nextStep, let past { nextStep = .backfill(past) }
            if case .done = nextStep { conclude() }
        } catch {
            self = Assessment(of: fetched, feed: feed, record: recordBefore, latest: latest, at: now)
            fail(error as? PollError ?? PollError(.parse, "\(error)"))
        }
    }

    // MARK: Reading

    mutating func read() throws {
        let dependsOnClock = feed.recipe.provider.dependsOnClock
        switch fetched.outcome {
        case .reply(let reply):
            let digest = reply.bodyDigest
            if isRepeat(digest) && !dependsOnClock { return findNothingNew() }
            if dependsOnClock && !isRepeat(digest) {
                commit.writes.append(.note(.reply, name: feed.name, value: reply.body))
            }
            if feed.recipe.readsChart { return nextStep = .readChart([reply], bodyDigest: digest) }
            try take(feed.recipe.read(reply), bodyDigest: digest)
        case .reading(let reading, let digest):
            if isRepeat(digest) { return findNothingNew() }
            if feed.recipe.readsChart, !reading.replies.isEmpty {
                return nextStep = .readChart(reading.replies, bodyDigest: digest)
            }
            try take(reading, bodyDigest: digest)
        case .unchanged:
            if dependsOnClock { nextStep = .readKeptReply } else { findNothingNew() }
        case .failure(let error):
            throw error
        case .withheld, .cutOff:
            break
        }
    }

    mutating func read(keptReply body: [UInt8]?) throws {
        guard let body else { throw missing("reply") }
        try take(feed.recipe.read(Reply(body: body, receivedAt: now)), bodyDigest: nil)
    }

    mutating func read(chart replies: [Reply], bodyDigest: Digest?, after stored: StoredChart) throws {
        let (reading, runs) = try feed.recipe.read(chart: replies, after: stored.runs)
        if let write = stored.write(runs, of: feed.name) { commit.writes.append(write) }
        try take(reading, bodyDigest: bodyDigest)
    }

    private func isRepeat(_ digest: Digest?) -> Bool {
        digest != nil && digest == record.bodyDigest && !fetched.isNewMessage && fetched.probe == nil
    }

    private mutating func findNothingNew() {
        if record.mustCompare && !feed.recipe.options.delta { nextStep = .compare(nil) }
    }

    private mutating func take(_ reading: Reading, bodyDigest: Digest?) throws {
        let reading = try feed.recipe.recalling(recalled, in: reading, at: now)
        if let bodyDigest { record.bodyDigest = bodyDigest }
        record.replyWarnings = reading.warnings.map(fetched.mask)
        let data = reading.data
        guard record.hasData else { return begin(with: data) }
        findValueEdit(in: data)
        if record.needsRereading(by: feed.recipe) {
            asReadBefore = try feed.recipe.reread(reading, as: record.edition)
            record.edition = feed.recipe.provider.edition
        }
        let mayHoldNews =
            feed.recipe.options.delta
            ? data.elements?.isEmpty != true : record.mustCompare || Digest(of: data.bytes) != record.dataDigest
        if mayHoldNews { nextStep = .compare(data) }
    }

    private mutating func findValueEdit(in data: JSON) {
        var probe: JSON? = data
        if let reply = fetched.probe {
            probe = try? feed.recipe.recalling(recalled, in: feed.recipe.read(reply), at: now).data
            record.valueMarks.inherit(editsIn: data, probe: probe, at: now)
        }
        let edited = record.valueMarks.adopt(feed.recipe, at: now)
        guard fetched.probe != nil || !edited.isEmpty else { return }
        valueEdit = ValueEdit(probe: probe.flatMap { edited.isEmpty ? $0 : ValueEdit.probe(of: $0, edited: edited) })
    }

    /// The same poll from its start, now that `recalled` is known to include what it backfills.
    func again(recalling past: Past) -> Assessment {
        var record = recordBefore
        record.bodyDigest = nil
        if let values = feed.recipe.options.values { record.valueMarks.outdateRecalling(in: values) }
        var assessment = Assessment(of: fetched, feed: feed, record: record, latest: nil, at: now)
        assessment.recalled = past
        return assessment
    }

    // MARK: Comparing

    /// The baseline, if the store need not be asked for it.
    var baselineInMemory: Baseline? {
        guard let latest, latest.time == record.versionTime, !record.hasMemory else { return nil }
        return Baseline(version: latest, memory: nil)
    }

    mutating func compare(_ new: JSON?, with baseline: Baseline?, mustBeBrief: Bool) throws {
        guard let baseline else { throw missing("snapshot") }
        try compare(Subject(new: new ?? baseline.version.data, baseline: baseline), mustBeBrief: mustBeBrief)
    }

    /// `found` is what the store has, by window, under the keys that the draft took to be unknown.
    mutating func check(_ draft: Draft, against found: [Int: [DepartureRecord]]) {
        if found.values.allSatisfy(\.isEmpty) { return accept(draft) }
        var subject = draft.subject
        for (window, keys) in draft.verdict.windows.assumedUnknown {
            subject.departures[window, default: KnownDepartures()].add(found[window] ?? [], under: keys)
        }
        // A step of its own, so that the void verdict is freed first.
        nextStep = .compareAgain(subject, isCostly: false)
    }

    mutating func compare(_ subject: Subject, mustBeBrief: Bool) throws {
        let stored = (previous: subject.baseline.version.data, memory: subject.baseline.memory?.json)
        let (previous, memory) =
            valueEdit?.settle(previous: stored.previous, memory: stored.memory, new: subject.new) ?? stored
        let verdict =
            if let asReadBefore {
                try feed.recipe.compare(
                    previous: previous, memory: memory, new: subject.new, asReadBefore: asReadBefore, at: now,
                    departures: subject.departures)
            } else {
                try feed.recipe.compare(
                    previous: previous, memory: memory, new: subject.new, at: now, departures: subject.departures,
                    mustBeBrief: mustBeBrief)
            }
        let draft = Draft(subject: subject, verdict: verdict)
        if verdict.isCutShort {
            nextStep = .compareAgain(subject, isCostly: true)
        } else if verdict.windows.assumedUnknown.isEmpty {
            accept(draft)
        } else {
            nextStep = .checkWindows(draft)
        }
    }

    private mutating func accept(_ draft: Draft) {
        let verdict = draft.verdict
        let baseline = draft.subject.baseline
        let previous = baseline.version.data
        let compared = draft.subject.new
        // The same data in another spelling is no new version. After a change, the cheaper test of the bytes will do.
        let isNewVersion = verdict.events.isEmpty ? compared != previous : !compared.isIdentical(to: previous)
        let data = isNewVersion ? compared : previous
        if isNewVersion {
            let isOnlyEdited = valueEdit?.settle(previous: previous, memory: nil, new: data).previous == data
            record.unchangedSince = isOnlyEdited ? record.unchangedSince ?? record.versionTime : nil
            keep(data, after: baseline.version)
        }
        remember(verdict, data: data, replacing: baseline.memory, isNewVersion: isNewVersion)
        for changes in verdict.events {
            record.noise.add(changes)
            let summary = feed.recipe.summary(feed: feed.name, changes: changes, data: data)
            announce(NewEvent(.changed, feed: feed.name, time: now, summary: summary, changes: changes.json))
        }
    }

    private mutating func begin(with data: JSON) {
        record.edition = feed.recipe.provider.edition
        record.valueMarks = ValueMarks(of: feed.recipe)
        let startsAfresh = record.versionTime != nil
        if startsAfresh { commit.writes.append(.dropMemory(feed: feed.name)) }
        remember(feed.recipe.begin(with: data, at: now), data: data, replacing: nil, isNewVersion: true)
        keep(data, after: nil)
        let summary = feed.recipe.summary(feed: feed.name, initial: data)
        announce(NewEvent(.initial, feed: feed.name, time: now, summary: summary, data: data))
    }

    private mutating func keep(_ data: JSON, after previous: Version?) {
        // Versions are ordered by time, even if the clock steps back.
        let earliest = record.versionTime.map { $0 + .milliseconds(1) } ?? now
        let (version, row) = Version.make(data, at: max(now, earliest), after: previous)
        commit.writes.append(.version(feed: feed.name, row))
        commit.needsFlush = true
        newData = version.data
        latest = data.byteCount <= Self.largestInMemory ? version : nil
        record.versionTime = version.time
        record.dataDigest = row.digest
        record.dataBytes = data.byteCount
        record.headline = feed.recipe.headline(of: data)
    }

    private mutating func remember(_ verdict: Verdict, data: JSON, replacing old: StoredMemory?, isNewVersion: Bool) {
        commit.remember(verdict.memory, of: feed.name, replacing: old, data: data, isNewData: isNewVersion)
        commit.writes += verdict.windows.closed.map { .dropWindow(feed: feed.name, window: $0) }
        commit.writes += verdict.windows.updates.map { .window(feed: feed.name, $0) }
        record.hasMemory = verdict.memory != nil
        record.mustCompare = verdict.isConfirming
        record.ruleWarnings = verdict.warnings
    }

    private mutating func announce(_ event: NewEvent) {
        commit.events.append(event)
        record.changedAt = now
        result = .changed
    }

    private func missing(_ what: String) -> StoreError {
        StoreError("the stored \(what) is missing; `pollerd reset \(feed.name)` starts the feed afresh")
    }

    // MARK: Filling the history

    var beginsSeries: Bool { !recordBefore.hasData }

    /// A failure here is only a warning, since the present data is good without the past.
    mutating func backfill(from past: FetchedPast, before start: Swift.Result<SeriesStart, StoreError>) {
        self.past = nil
        do {
            let start = try start.get()
            backfilled = try pastVersions(in: past, before: start)
            commit.backfill(backfilled, of: feed.name, before: start.time, now: now)
            record.backfill.succeed()
        } catch {
            record.backfill.fail(fetched.masking(error as? PollError ?? PollError(.parse, "\(error)")), at: now)
        }
    }

    // MARK: Ending

    private mutating func conclude() {
        switch fetched.outcome {
        case .reply, .reading, .unchanged:
            succeed()
            checkClock()
        case .cutOff:
            record.retryIn = nil
            record.checkpoint = fetched.checkpointOnFailure ?? record.checkpoint
        case .withheld, .failure:
            break
        }
        mustSave =
            record.checkpoint != recordBefore.checkpoint || record.error != recordBefore.error
            || record.warnings != recordBefore.warnings || record.mustCompare != recordBefore.mustCompare
            || record.edition != recordBefore.edition || valueEdit != nil || record.backfill != recordBefore.backfill
    }

    private mutating func succeed() {
        hasSucceeded = true
        if record.isOutageTold {
            let polls = record.failures == 0 ? "" : " after \(counted(record.failures, "failed poll"))"
            let event = NewEvent(.recovered, feed: feed.name, time: now, summary: summary("recovered\(polls)"))
            commit.events.insert(event, at: 0)
        }
        record.checkpoint = fetched.checkpoint ?? record.checkpoint
        record.error = nil
        record.failures = 0
        record.isOutageTold = false
        record.retryIn = nil
        record.checkedAt = now
        record.succeededAt = now
        record.freshFor = fetched.freshFor
    }

    private mutating func fail(_ cause: PollError) {
        let error = fetched.masking(cause)
        nextStep = .done
        result = .failed
        mustSave = true
        record.checkpoint = fetched.checkpointOnFailure ?? record.checkpoint
        record.error = error
        record.failures += 1
        record.checkedAt = now
        record.freshFor = nil
        checkClock()
        let isOutage = record.failures >= feed.failAfter || !record.hasData
        guard isOutage, !record.isOutageTold else { return }
        record.isOutageTold = true
        let text = summary("failing: \(error.message)")
        commit.events.append(NewEvent(.failed, feed: feed.name, time: now, summary: text, error: error.json))
    }

    /// Notes a leap of the clock. If the clock is back from one, what it dated meanwhile gets its true time.
    private mutating func checkClock() {
        var previous = recordBefore.checkedAt ?? recordBefore.versionTime
        if let checked = previous, let stored = recordBefore.versionTime { previous = max(checked, stored) }
        record.leaps.notePoll(startedAt: fetched.startedAt, now: now, previous: previous)
        guard let correction = recordBefore.clockCorrection(at: now) else { return }
        hasCorrectedClock = true
        let hasNewVersion = record.versionTime != recordBefore.versionTime
        let storedTime = record.versionTime
        record.correctTimes(by: correction)
        if hasNewVersion { record.versionTime = now }
        guard let newest = record.versionTime, newest != storedTime else { return }
        commit.writes.append(
            .redateVersions(feed: feed.name, from: correction.start, back: correction.shift, newest: newest))
        latest = nil
    }

    private func summary(_ text: String) -> String {
        let scalars = "\(feed.name): \(text)".unicodeScalars
        guard scalars.count > Self.longestSummary else { return String(scalars) }
        return String(String.UnicodeScalarView(scalars.prefix(Self.longestSummary - 1))) + "…"
    }
}
