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

    var warnings: [String] { replyWarnings + ruleWarnings }

    var previousPolls: PreviousPolls {
        PreviousPolls(checkpoint: checkpoint, hasData: hasData, needsWholeReply: bodyDigest == nil)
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
        identity = config.identity
        rules = config.rulesDigest
    }

    /// Nil unless the record holds times from a clock that was ahead, and has been set right since.
    func clockCorrection(at now: Timestamp) -> ClockLeaps.Correction? { leaps.correction(at: now, lastPoll: checkedAt) }

    mutating func correctTimes(by correction: ClockLeaps.Correction) {
        versionTime = versionTime.map(correction.corrected)
        checkedAt = checkedAt.map(correction.corrected)
        succeededAt = succeededAt.map(correction.corrected)
        changedAt = changedAt.map(correction.corrected)
        leaps.forget(undoneBy: correction)
    }

    mutating func forgetData() {
        self = FeedRecord(
            identity: identity, rules: rules, versionTime: versionTime, leaps: leaps, isOutageTold: isOutageTold,
            isPaused: isPaused)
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
            case "data": dataDigest = Digest(stored: value)
            case "bytes": dataBytes = value.int ?? 0
            case "headline": headline = value.string
            case "memory": hasMemory = true
            case "compare": mustCompare = true
            case "reply_warnings": replyWarnings = strings(value)
            case "rule_warnings": ruleWarnings = strings(value)
            case "noise": noise = NoiseRecord(bits: UInt8(truncatingIfNeeded: value.int ?? 0))
            case "edition": edition = value.int.flatMap(Edition.init) ?? .latest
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

    /// A flag is present only when it is set, and a duration is in milliseconds.
    var json: JSON {
        func flag(_ isSet: Bool) -> JSON? { isSet ? JSON(true) : nil }
        func list(_ strings: [String]) -> JSON? { strings.isEmpty ? nil : JSON(array: strings.map { JSON($0) }) }
        let own: KeyValuePairs<String, JSON?> = [
            "identity": identity?.stored,
            "rules": rules?.stored,
            "version": versionTime?.stored,
            "data": dataDigest?.stored,
            "bytes": JSON(dataBytes),
            "headline": headline.map { JSON($0) },
            "memory": flag(hasMemory),
            "compare": flag(mustCompare),
            "reply_warnings": list(replyWarnings),
            "rule_warnings": list(ruleWarnings),
            "noise": noise.bits == 0 ? nil : JSON(Int(noise.bits)),
            "edition": edition == .first ? nil : JSON(edition.rawValue),
            "body": bodyDigest?.stored,
            "checked": checkedAt?.stored,
            "succeeded": succeededAt?.stored,
            "changed": changedAt?.stored,
            "leaps": leaps.stored,
            "fresh_for": freshFor.map { JSON($0.milliseconds) },
            "retry_in": retryIn.map { JSON($0.milliseconds) },
            "error": error?.json,
            "failures": failures == 0 ? nil : JSON(failures),
            "told": flag(isOutageTold),
            "paused": flag(isPaused),
        ]
        let members = own.compactMap { name, value in value.map { (name: name, value: $0) } }
        return JSON(members: members + checkpoint.entries.map { (name: $0.name, value: $0.value) })
    }
}

extension Digest {
    fileprivate init?(stored: JSON) {
        guard let hex = stored.string, let value = UInt128(hex, radix: 16) else { return nil }
        self.init(high: UInt64(value >> 64), low: UInt64(truncatingIfNeeded: value))
    }

    fileprivate var stored: JSON { JSON(description) }
}
