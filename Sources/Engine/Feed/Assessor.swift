import Documents
import Store

/// Takes an assessment through its steps: it reads from the store what each one needs, and runs the costly ones off
/// the loop.
struct Assessor {
    let store: AsyncStore
    let environment: Environment

    /// `done` may be called before this returns.
    func finish(_ assessment: Assessment, done: @escaping (Assessment) -> Void) {
        switch assessment.nextStep {
        case .read:
            advance(assessment, bytes: assessment.fetched.byteCount, done: done) { try $0.read() }
        case .readKeptReply:
            loadKeptReply(for: assessment) { body in
                let bytes = (try? body.get())?.count ?? 0
                advance(assessment, bytes: bytes, done: done) { try $0.read(keptReply: body.get()) }
            }
        case .compare(let data):
            loadBaseline(for: assessment) { baseline in
                let memory = try? baseline.get()?.memory
                let bytes = (data?.byteCount ?? 0) + assessment.record.dataBytes + (memory?.byteCount ?? 0)
                advance(assessment, bytes: bytes, done: done) { try $0.compare(data, with: baseline.get()) }
            }
        case .done:
            done(assessment)
        }
    }

    private func advance(
        _ assessment: Assessment, bytes: Int, done: @escaping (Assessment) -> Void,
        by step: @escaping @Sendable (inout Assessment) throws -> Void
    ) {
        environment.compute(on: bytes) {
            assessment.advanced(by: step)
        } then: { next in
            finish(next, done: done)
        }
    }

    private func loadKeptReply(
        for assessment: Assessment, then deliver: @escaping (Result<[UInt8]?, StoreError>) -> Void
    ) {
        let name = assessment.feed.name
        store.read(
            bytes: assessment.record.dataBytes, { reader throws(StoreError) in try reader.note(.reply, named: name) },
            then: deliver)
    }

    private func loadBaseline(
        for assessment: Assessment, then deliver: @escaping (Result<Assessment.Baseline?, StoreError>) -> Void
    ) {
        if let baseline = assessment.baselineInMemory { return deliver(.success(baseline)) }
        guard let time = assessment.record.versionTime else { return deliver(.success(nil)) }
        let name = assessment.feed.name
        let hasMemory = assessment.record.hasMemory
        store.read(
            bytes: assessment.record.dataBytes,
            { reader throws(StoreError) in
                guard let version = try reader.version(of: name, from: time) else { return nil }
                let memory = hasMemory ? try reader.memory(of: name, data: version.data) : nil
                return Assessment.Baseline(version: version, memory: memory)
            }, then: deliver)
    }
}
