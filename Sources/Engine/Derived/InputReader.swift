import Documents
import Feeds
import Platform
import Polling
import Store

/// Makes a derived feed's reply: an object of its inputs' data by name.
final class InputReader {
    private enum Loaded: Sendable {
        case body([UInt8], probe: [UInt8]?)
        case missing(Input)
    }

    /// Whether the store could not be read, which may pass though no input has new data.
    private(set) var hasFailedToRead = false
    private(set) var bytesRead = 0

    private var probe: [UInt8]?
    private let inputs: [Input]
    private let maxBody: Int
    private unowned let engine: Engine

    init(of inputs: [Input], maxBody: Int, engine: Engine) {
        self.inputs = inputs
        self.maxBody = maxBody
        self.engine = engine
    }

    func read(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> any Cancellable {
        var isCancelled = false
        let lineage = previous.hasData ? Lineage(previous.checkpoint) : nil
        load(after: lineage) { [self] outcome in
            if !isCancelled { done(fetched(outcome, after: previous)) }
        }
        return Cancellation { isCancelled = true }
    }

    private func fetched(_ outcome: Fetched.Outcome, after previous: PreviousPolls) -> Fetched {
        var fetched = Fetched(outcome)
        guard case .reply = outcome else { return fetched }
        let old = previous.hasData ? Lineage(previous.checkpoint) : nil
        let isContinued = old?.isContinued(by: inputs) == true
        fetched.startsAfresh = previous.hasData && !isContinued
        fetched.checkpoint = Lineage(of: inputs, after: old).checkpoint
        fetched.probe = probe.map { Reply(body: $0, receivedAt: engine.environment.now) }
        return fetched
    }

    private func load(after lineage: Lineage?, then deliver: @escaping (Fetched.Outcome) -> Void) {
        let byteCount = inputs.reduce(0) { $0 + ($1.data?.byteCount ?? 0) }
        guard byteCount <= maxBody else {
            let cause = "the inputs hold \(byteCount) bytes, more than the \(maxBody) of max_body"
            return deliver(.failure(PollError(.limit, cause)))
        }
        bytesRead = byteCount
        let share = engine.environment.backlog.add(bytes: 0)
        share.cover(Cost(bytes: byteCount)) { [self] in
            engine.store.read(bytes: byteCount, Self.join(inputs, after: lineage)) { [self] result in
                defer { withExtendedLifetime(share) {} }
                switch result {
                case .success(.body(let body, let probe)):
                    self.probe = probe
                    deliver(.reply(Reply(body: body, receivedAt: engine.environment.now)))
                case .success(.missing(let input)):
                    explainLoss(of: input, then: deliver)
                case .failure(let error):
                    hasFailedToRead = true
                    deliver(.failure(PollError(.parse, "\(error)")))
                }
            }
        }
    }

    private static func join(_ inputs: [Input], after lineage: Lineage?) -> AsyncStore.Query<Loaded> {
        { reader throws(StoreError) in
            var members: [(name: String, value: JSON)] = []
            for input in inputs {
                guard let data = input.data else { continue }
                if let value = data.inMemory {
                    members.append((input.name, value))
                } else if let version = try reader.version(of: input.name, from: data.time), version.time == data.time {
                    members.append((input.name, version.data))
                } else {
                    return .missing(input)
                }
            }
            return .body(JSON(members: members).bytes, probe: probe(of: members, inputs: inputs, after: lineage))
        }
    }

    /// Nil unless an input's values have been edited since the last reading.
    private static func probe(of members: [(name: String, value: JSON)], inputs: [Input], after lineage: Lineage?)
        -> [UInt8]?
    {
        var edits: [String: Set<String>] = [:]
        for input in inputs where !input.editTimes.isEmpty {
            if let names = lineage?.newEdits(of: input), !names.isEmpty { edits[input.name] = names }
        }
        guard !edits.isEmpty else { return nil }
        let probed = members.map { name, value in
            (name: name, value: edits[name].map { ValueEdit.probe(of: value, edited: $0) ?? "edited" } ?? value)
        }
        return JSON(members: probed).bytes
    }

    /// A version may be dropped before it is read, by a reset or with `history = false`. Then a newer one is due.
    private func explainLoss(of input: Input, then deliver: @escaping (Fetched.Outcome) -> Void) {
        // The write that dropped the version may not have answered yet.
        engine.store.readAfterWrite({ _ in }) { [self] _ in
            let present = engine.feed(named: input.name).map(Input.init)
            guard present?.data?.time == input.data?.time else {
                return deliver(.withheld(Refusal("\(input.name) has changed meanwhile")))
            }
            let cause = "the stored data of \(input.name) is missing; `pollerd reset \(input.name)` starts it afresh"
            deliver(.failure(PollError(.parse, cause)))
        }
    }
}
