import Documents
import Feeds
import Store

/// One poll on its way down a feed's chain. It is a class because an assessment is large, and each step would copy it.
final class Poll {
    var assessment: Assessment
    /// Held until the poll is stored or dropped.
    let share: Backlog.Share
    /// Nil for a feed that has no `Watcher`.
    var watch: Watch?
    var hasRenewedPast = false

    init(_ assessment: consuming Assessment, share: Backlog.Share) {
        self.assessment = assessment
        self.share = share
    }
}

/// Takes a poll's assessment through its steps: it reads from the store what each one needs, and runs the costly ones
/// off the loop.
struct Assessor {
    private static let usualDepartureBytes = 200

    let poll: Poll
    let store: AsyncStore
    let environment: Environment
    /// May be called before `start()` returns.
    let done: (Poll) -> Void

    func start() {
        if poll.watch == nil { proceed() } else { loadPast(then: proceed) }
    }

    func proceed() {
        switch poll.assessment.nextStep {
        case .read:
            advance(at: poll.assessment.costOfReading) { try $0.read() }
        case .readKeptReply:
            loadKeptReply { body in
                let cost = poll.assessment.feed.recipe.costs.reading((try? body.get()) ?? [])
                advance(at: cost) { try $0.read(keptReply: body.get()) }
            }
        case .readChart(let replies, let bodyDigest):
            readChart(in: replies, bodyDigest: bodyDigest)
        case .compare(let data):
            // The baseline is loaded only once there is room for it.
            poll.share.cover(poll.assessment.leastCost(ofComparing: data)) { compare(data) }
        case .checkWindows(let draft):
            loadDepartures(under: draft.verdict.windows.assumedUnknown) { found in
                // The events may be far larger than the data, and are yet to be worded.
                let eventBytes = draft.verdict.events.reduce(0) { $0 + $1.json.byteCount }
                let cost = Cost(bytes: cost(ofComparing: draft.subject).bytes + eventBytes)
                advance(at: cost) { try $0.check(draft, against: found.get()) }
            }
        case .compareAgain(let subject, let isCostly):
            let estimate = cost(ofComparing: subject)
            let cost = isCostly ? estimate.offTheLoop : estimate
            advance(at: cost) { try $0.compare(subject, mustBeBrief: cost.size == .small) }
        case .backfill(let past):
            backfill(from: past)
        case .done:
            if poll.watch == nil { done(poll) } else { finishWatching() }
        }
    }

    private func compare(_ data: JSON?) {
        loadBaseline { baseline in
            let cost = poll.assessment.cost(ofComparing: data, with: try? baseline.get())
            advance(at: cost) { try $0.compare(data, with: baseline.get(), mustBeBrief: cost.size == .small) }
        }
    }

    private func cost(ofComparing subject: Assessment.Subject) -> Cost {
        let documents = poll.assessment.cost(ofComparing: subject.new, with: subject.baseline)
        let departureCount = subject.departures.values.reduce(0) { $0 + $1.records.count }
        return Cost(bytes: documents.bytes + departureCount * Self.usualDepartureBytes)
    }

    func advance(at cost: Cost, by step: @escaping @Sendable (inout Assessment) throws -> Void) {
        // On the loop, the assessment need not be copied.
        if environment.worker(for: cost) == nil {
            poll.assessment.advance(by: step)
            return proceed()
        }
        environment.compute(cost, in: poll.share) { [assessment = poll.assessment] in
            var copy = assessment
            copy.advance(by: step)
            return copy
        } then: { advanced in
            poll.assessment = advanced
            proceed()
        }
    }

    private func loadKeptReply(then deliver: @escaping (Result<[UInt8]?, StoreError>) -> Void) {
        let name = poll.assessment.feed.name
        store.read(
            bytes: poll.assessment.record.dataBytes,
            { reader throws(StoreError) in try reader.note(.reply, named: name) }, then: deliver)
    }

    private func loadDepartures(
        under keys: [Int: Set<Digest>], then deliver: @escaping (Result<[Int: [DepartureRecord]], StoreError>) -> Void
    ) {
        let name = poll.assessment.feed.name
        store.read(
            bytes: keys.values.reduce(0) { $0 + $1.count } * Self.usualDepartureBytes,
            { reader throws(StoreError) in try reader.departures(of: name, under: keys) }, then: deliver)
    }

    private func loadBaseline(then deliver: @escaping (Result<Assessment.Baseline?, StoreError>) -> Void) {
        if let baseline = poll.assessment.baselineInMemory { return deliver(.success(baseline)) }
        guard let time = poll.assessment.record.versionTime else { return deliver(.success(nil)) }
        let name = poll.assessment.feed.name
        let hasMemory = poll.assessment.record.hasMemory
        store.read(
            bytes: poll.assessment.record.dataBytes,
            { reader throws(StoreError) in
                guard let version = try reader.version(of: name, from: time) else { return nil }
                let memory = hasMemory ? try reader.memory(of: name, data: version.data) : nil
                return Assessment.Baseline(version: version, memory: memory)
            }, then: deliver)
    }
}
