import Config
import Documents
import Feeds
import Timekeeping

/// What is stored of a feed beside its data. Its JSON is part of the store's format.
struct FeedRecord: Sendable {
    /// The digests of the config that the rest was made under.
    var identity: Digest?
    var rules: Digest?

    /// The time of the feed's newest version, which is its data if there is a `dataDigest`.
    var versionTime: Timestamp?
    /// Set if the versions since this time differ only by edits of `values`.
    var unchangedSince: Timestamp?
    var dataDigest: Digest?
    var dataBytes = 0
    var headline: String?
    var hasMemory = false
    /// Set while a `confirm` is pending or the rules are new, when even the same data must be compared.
    var mustCompare = false
    var replyWarnings: [String] = []
    var ruleWarnings: [String] = []
    var noise = NoiseRecord()
    /// How the data was read.
    var edition = Edition.first
    var backfill = BackfillRecord()
    var valueMarks = ValueMarks()
    var alerts = AlertStates()
    var alertWarnings: [String] = []

    /// Of the last reply that was read. A reply with the same is not read again.
    var bodyDigest: Digest?
    var checkpoint = Checkpoint()

    var checkedAt: Timestamp?
    var succeededAt: Timestamp?
    var changedAt: Timestamp?
    var leaps = ClockLeaps()
    /// Both count from the end of the last poll.
    var freshFor: Duration?
    var retryIn: Duration?

    var error: PollError?
    var failures = 0
    var isOutageTold = false
    var isPaused = false

    var hasData: Bool { dataDigest != nil }

    var state: FeedState {
        if isPaused { return .paused }
        if error != nil { return .failing }
        return hasData ? .ok : .pending
    }

    var warnings: [String] { replyWarnings + ruleWarnings + alertWarnings + backfill.warnings }

    var previousPolls: PreviousPolls {
        PreviousPolls(checkpoint: checkpoint, hasData: hasData, needsWholeReply: bodyDigest == nil, backfill: backfill)
    }

    /// Whether an earlier release read the data, and this one might make other data of the same reply.
    func needsRereading(by recipe: Recipe) -> Bool {
        hasData && edition < recipe.provider.edition && !recipe.options.delta
    }

    /// Drops what was made under a different config, so that an edit gives no false change.
    mutating func adapt(to config: FeedConfig) {
        if identity != config.identity { forgetData() }
        if rules != config.rulesDigest {
            bodyDigest = nil
            mustCompare = hasData
            noise = NoiseRecord()
        }
        if needsRereading(by: config.recipe) { bodyDigest = nil }
        backfill.adapt(to: config)
        alerts.adapt(to: config.recipe.options.alerts)
        if config.recipe.options.alerts.isEmpty { alertWarnings = [] }
        identity = config.identity
        rules = config.rulesDigest
    }

    /// Nil unless the record holds times from a clock that was ahead, and has been set right since.
    func clockCorrection(at now: Timestamp) -> ClockLeaps.Correction? { leaps.correction(at: now, lastPoll: checkedAt) }

    /// The record with its true times. After a clock is set right, the stored one is wrong until the next poll.
    func corrected(at now: Timestamp) -> FeedRecord {
        guard let correction = clockCorrection(at: now) else { return self }
        var corrected = self
        corrected.correctTimes(by: correction)
        return corrected
    }

    mutating func correctTimes(by correction: ClockLeaps.Correction) {
        versionTime = versionTime.map(correction.corrected)
        unchangedSince = unchangedSince.map(correction.corrected)
        checkedAt = checkedAt.map(correction.corrected)
        succeededAt = succeededAt.map(correction.corrected)
        changedAt = changedAt.map(correction.corrected)
        alerts.correctTimes(by: correction.corrected)
        leaps.forget(undoneBy: correction)
    }

    mutating func forgetData() {
        self = FeedRecord(
            identity: identity, rules: rules, versionTime: versionTime, backfill: backfill.startedAfresh, leaps: leaps,
            isOutageTold: isOutageTold, isPaused: isPaused)
    }
}

extension FeedRecord {
    init(json: JSON) {
        self.init()
        func strings(_ list: JSON) -> [String] { list.elements?.compactMap(\.string) ?? [] }
        for (name, value) in json.members ?? [] {
            switch name {
            case "identity": identity = Digest(stored: value)
            case "rules": rules = Digest(stored: value)
            case "version": versionTime = Timestamp(stored: value)
            case "unchanged_since": unchangedSince = Timestamp(stored: value)
            case "data": dataDigest = Digest(stored: value)
            case "bytes": dataBytes = value.int ?? 0
            case "headline": headline = value.string
            case "memory": hasMemory = true
            case "compare": mustCompare = true
            case "reply_warnings": replyWarnings = strings(value)
            case "rule_warnings": ruleWarnings = strings(value)
            case "noise": noise = NoiseRecord(bits: UInt8(truncatingIfNeeded: value.int ?? 0))
            case "edition": edition = value.int.flatMap(Edition.init) ?? .latest
            case "backfill": backfill = BackfillRecord(stored: value)
            case "values": valueMarks = ValueMarks(stored: value)
            case "alerts": alerts = AlertStates(stored: value)
            case "alert_warnings": alertWarnings = strings(value)
            case "body": bodyDigest = Digest(stored: value)
            case "checked": checkedAt = Timestamp(stored: value)
            case "succeeded": succeededAt = Timestamp(stored: value)
            case "changed": changedAt = Timestamp(stored: value)
            case "leaps": leaps = ClockLeaps(stored: value)
            case "fresh_for": freshFor = value.int.map(Duration.milliseconds)
            case "retry_in": retryIn = value.int.map(Duration.milliseconds)
            case "error": error = PollError(json: value)
            case "failures": failures = value.int ?? 0
            case "told": isOutageTold = true
            case "paused": isPaused = true
            default: checkpoint[name] = value
            }
        }
    }

    /// Its JSON, in which a flag is present only when it is set, and a duration is in milliseconds.
    var bytes: [UInt8] {
        func flag(_ isSet: Bool) -> JSON? { isSet ? JSON(true) : nil }
        func list(_ strings: [String]) -> JSON? { strings.isEmpty ? nil : JSON(array: strings.map { JSON($0) }) }
        var text: [UInt8] = []
        text.reserveCapacity(512)
        text.append(UInt8(ascii: "{"))
        text.appendMember("identity", identity?.description)
        text.appendMember("rules", rules?.description)
        text.appendMember("version", versionTime?.milliseconds)
        text.appendMember("unchanged_since", unchangedSince?.milliseconds)
        text.appendMember("data", dataDigest?.description)
        text.appendMember("bytes", Int64(dataBytes))
        text.appendMember("headline", headline)
        text.appendMember("memory", flag(hasMemory))
        text.appendMember("compare", flag(mustCompare))
        text.appendMember("reply_warnings", list(replyWarnings))
        text.appendMember("rule_warnings", list(ruleWarnings))
        text.appendMember("noise", noise.bits == 0 ? nil : Int64(noise.bits))
        text.appendMember("edition", edition == .first ? nil : Int64(edition.rawValue))
        text.appendMember("backfill", backfill.stored)
        text.appendMember("values", valueMarks.stored)
        text.appendMember("alerts", alerts.stored)
        text.appendMember("alert_warnings", list(alertWarnings))
        text.appendMember("body", bodyDigest?.description)
        text.appendMember("checked", checkedAt?.milliseconds)
        text.appendMember("succeeded", succeededAt?.milliseconds)
        text.appendMember("changed", changedAt?.milliseconds)
        text.appendMember("leaps", leaps.stored)
        text.appendMember("fresh_for", freshFor?.milliseconds)
        text.appendMember("retry_in", retryIn?.milliseconds)
        text.appendMember("error", error?.json)
        text.appendMember("failures", failures == 0 ? nil : Int64(failures))
        text.appendMember("told", flag(isOutageTold))
        text.appendMember("paused", flag(isPaused))
        for entry in checkpoint.entries {
            text.appendQuoted(entry.name)
            text.append(UInt8(ascii: ":"))
            entry.value.append(to: &text)
            text.append(UInt8(ascii: ","))
        }
        text.close(with: UInt8(ascii: "}"))
        return text
    }
}

extension Digest {
    fileprivate init?(stored: JSON) {
        guard let hex = stored.string, let value = UInt128(hex, radix: 16) else { return nil }
        self.init(high: UInt64(value >> 64), low: UInt64(truncatingIfNeeded: value))
    }
}
