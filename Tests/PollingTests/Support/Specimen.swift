import Foundation
import PollingFoundation
import Testing

/// A publisher or operator, as the contract suites build it.
// @unchecked Sendable: its closure captures nothing but types and constants.
struct Specimen: @unchecked Sendable, CustomTestStringConvertible {
    let testDescription: String
    /// The most values that it ever sends.
    let limit: Int
    /// Whether it completes once its upstreams have.
    let ends: Bool
    let subscribe: (Rig, AnySubscriber<Any, any Error>) -> Void

    init<P: Publisher>(_ name: String, limit: Int = .max, ends: Bool = true, _ make: @escaping (Rig) -> P) {
        testDescription = name
        self.limit = limit
        self.ends = ends
        subscribe = { rig, subscriber in make(rig).subscribe(Eraser(downstream: subscriber)) }
    }

    func probe(
        in rig: Rig, demand: Demand = .none,
        react: @escaping (Probe<Any, any Error>, Any) -> Demand = { _, _ in .none }
    ) -> Probe<Any, any Error> {
        let probe = Probe<Any, any Error>(demand: demand)
        probe.react = react
        subscribe(rig, AnySubscriber(probe))
        return probe
    }

    static let all = sources + transforms + throwing + folds + combiners + timed

    private static let sources: [Specimen] = [
        Specimen("Just", limit: 1) { _ in Just(1) },
        Specimen("Empty", limit: 0) { _ in Empty<Int, Fault>() },
        Specimen("Fail", limit: 0) { _ in Fail<Int, Fault>(error: .first) },
        Specimen("Deferred") { rig in Deferred { rig.source } },
        Specimen("Future", limit: 1) { rig in
            Future<Int, Fault> { promise in rig.stimuli.append { promise(.success(1)) } }
        },
        Specimen("Sequence", limit: 100) { _ in (0..<100).publisher },
        Specimen("Result", limit: 1) { _ in Result<Int, Fault>.success(1).publisher },
        Specimen("PassthroughSubject") { $0.driving(PassthroughSubject()) },
        Specimen("CurrentValueSubject") { $0.driving(CurrentValueSubject(0)) },
        Specimen("Published", ends: false) { rig in
            let property = Published(wrappedValue: 0)
            rig.stimuli.append { property.wrappedValue = 1 }
            return property.projectedValue
        },
        Specimen("ObservableObjectPublisher", ends: false) { rig in
            let publisher = ObservableObjectPublisher()
            rig.stimuli.append(publisher.send)
            return publisher
        },
        Specimen("NotificationCenter", ends: false) { rig in
            let center = NotificationCenter()
            rig.stimuli.append { center.post(name: .init("tick"), object: nil) }
            return center.publisher(for: .init("tick"))
        },
        Specimen("SignalPublisher", ends: false) { rig in
            rig.stimuli.append { [signal = rig.signal] in raiseAndSettle(signal) }
            return SignalPublisher(rig.signal)
        },
        Specimen("RepeatingTimerPublisher", ends: false) {
            RepeatingTimerPublisher(interval: .seconds(1), scheduler: $0.clock)
        },
        Specimen("LongPollingPublisher", ends: false) {
            ScriptedServer(clock: $0.clock, .init(after: moment)).publisher(interval: .seconds(1))
        },
        Specimen("Results", ends: false) {
            ScriptedServer(clock: $0.clock, .init(status: 500)).publisher(interval: .seconds(1)).results(backoff: brief)
        },
    ]

    private static let transforms: [Specimen] = [
        Specimen("map") { $0.source.map { $0 + 1 } },
        Specimen("tryMap") { $0.source.tryMap { $0 + 1 } },
        Specimen("compactMap") { $0.source.compactMap { $0.isMultiple(of: 2) ? $0 : nil } },
        Specimen("filter") { $0.source.filter { $0.isMultiple(of: 2) } },
        Specimen("scan") { $0.source.scan(0, +) },
        Specimen("mapError") { $0.source.mapError { _ in Fault.second } },
        Specimen("setFailureType") { $0.source.replaceError(with: -1).setFailureType(to: Fault.self) },
        Specimen("decode") { $0.source.map { Data("\($0)".utf8) }.decode(type: Int.self, decoder: JSONDecoder()) },
        Specimen("removeDuplicates") { $0.source.map { $0 / 2 }.removeDuplicates() },
        Specimen("dropFirst") { $0.source.dropFirst(2) },
        Specimen("prefix", limit: 3) { $0.source.prefix(3) },
        Specimen("prefix while", limit: 3) { $0.source.prefix { $0 < 3 } },
        Specimen("prefix until") { $0.source.prefix(untilOutputFrom: Empty<Int, Never>(completeImmediately: false)) },
        Specimen("drop while") { $0.source.drop { $0 < 2 } },
        Specimen("drop until") { $0.source.drop(untilOutputFrom: $0.source) },
        Specimen("output at", limit: 1) { $0.source.output(at: 2) },
        Specimen("output in", limit: 3) { $0.source.output(in: 1...3) },
        Specimen("replaceNil") { $0.source.map { $0 > 1 ? $0 : nil }.replaceNil(with: -1) },
        Specimen("replaceEmpty") { $0.source.replaceEmpty(with: -1) },
        Specimen("encode") { $0.source.encode(encoder: JSONEncoder()) },
        Specimen("print") { $0.source.print(to: Transcript()) },
        Specimen("assertNoFailure") { $0.source.replaceError(with: -1).assertNoFailure() },
        Specimen("multicast") { $0.pacedSource.multicast(subject: CurrentValueSubject(0)).autoconnect() },
        Specimen("makeConnectable") { $0.pacedSource.makeConnectable().autoconnect() },
        Specimen("autoconnect twice") { rig in
            let shared = rig.pacedSource.makeConnectable().autoconnect()
            return shared.prefix(1).merge(with: shared)
        },
        Specimen("collect in twos") { $0.source.collect(2) },
        Specimen("handleEvents") { $0.source.handleEvents() },
        Specimen("eraseToAnyPublisher") { $0.source.eraseToAnyPublisher() },
        Specimen("buffer keeping full") { $0.source.buffer(size: 3, prefetch: .keepFull, whenFull: .dropNewest) },
        Specimen("buffer dropping") { $0.pacedSource.buffer(size: 3, prefetch: .byRequest, whenFull: .dropOldest) },
        Specimen("share") { $0.pacedSource.share() },
        Specimen("asyncMap at once") { rig in
            rig.source.asyncMap { (value, done: @escaping (Int) -> Void) in
                done(value)
                return nil
            }
        },
    ]

    private static let throwing: [Specimen] = [
        Specimen("tryCompactMap") { $0.source.tryCompactMap { $0.isMultiple(of: 2) ? $0 : nil } },
        Specimen("tryScan") { $0.source.tryScan(0, +) },
        Specimen("tryFilter") { $0.source.tryFilter { $0.isMultiple(of: 2) } },
        Specimen("tryRemoveDuplicates") { $0.source.tryRemoveDuplicates { $0 / 2 == $1 / 2 } },
        Specimen("tryDrop") { $0.source.tryDrop { $0 < 2 } },
        Specimen("tryPrefix", limit: 3) { $0.source.tryPrefix { if $0 < 3 { true } else { throw Fault.second } } },
        Specimen("tryReduce", limit: 1) { $0.pacedSource.tryReduce(0, +) },
        Specimen("tryFirst", limit: 1) { $0.source.tryFirst { $0 > 1 } },
        Specimen("tryLast", limit: 1) { $0.pacedSource.tryLast { $0 < 3 } },
        Specimen("tryMin", limit: 1) { $0.pacedSource.tryMin(by: <) },
        Specimen("tryMax", limit: 1) { $0.pacedSource.tryMax(by: <) },
        Specimen("tryContains", limit: 1) { $0.source.tryContains { $0 > 1 } },
        Specimen("tryAllSatisfy", limit: 1) { $0.source.tryAllSatisfy { $0 < 2 } },
        Specimen("tryCatch") { rig in rig.source.tryCatch { _ in rig.source } },
    ]

    private static let folds: [Specimen] = [
        Specimen("first", limit: 1) { $0.source.first() },
        Specimen("last", limit: 1) { $0.pacedSource.last() },
        Specimen("reduce", limit: 1) { $0.pacedSource.reduce(0, +) },
        Specimen("collect", limit: 1) { $0.pacedSource.collect() },
        Specimen("count", limit: 1) { $0.pacedSource.count() },
        Specimen("min", limit: 1) { $0.pacedSource.min() },
        Specimen("max", limit: 1) { $0.pacedSource.max() },
        Specimen("contains", limit: 1) { $0.source.contains(2) },
        Specimen("allSatisfy", limit: 1) { $0.source.allSatisfy { $0 < 2 } },
        Specimen("ignoreOutput", limit: 0) { $0.pacedSource.ignoreOutput() },
    ]

    private static let combiners: [Specimen] = [
        Specimen("catch") { rig in rig.source.catch { _ in rig.source } },
        Specimen("replaceError") { $0.source.replaceError(with: -1) },
        Specimen("retry") { $0.source.retry(2) },
        Specimen("append") { $0.source.prefix(2).append($0.source) },
        Specimen("prepend") { $0.source.prepend(1, 2) },
        Specimen("flatMap one at a time") { rig in rig.source.flatMap(maxPublishers: .max(1)) { Just($0) } },
        Specimen("flatMap three at a time") { rig in
            rig.pacedSource.flatMap(maxPublishers: .max(3)) { _ in rig.source.prefix(2) }
        },
        Specimen("switchToLatest") { rig in
            rig.pacedSource.filter { $0.isMultiple(of: 3) }.map { _ in rig.source }.switchToLatest()
        },
        Specimen("merge") { $0.source.merge(with: $0.source) },
        Specimen("prepend a publisher") { $0.source.prepend($0.source.prefix(2)) },
        Specimen("append a sequence") { $0.source.append(1...2) },
        Specimen("merge of four") { Publishers.Merge4($0.source, $0.source, $0.source, $0.source) },
        Specimen("zip of four") { Publishers.Zip4($0.source, $0.source, $0.source, $0.source) },
        Specimen("combineLatest of four") { Publishers.CombineLatest4($0.source, $0.source, $0.source, $0.source) },
        Specimen("zip") { $0.source.zip($0.source) },
        Specimen("combineLatest") { $0.source.combineLatest($0.source) },
    ]

    private static let timed: [Specimen] = [
        Specimen("asyncMap later") { rig in
            rig.source.asyncMap { (value, done: @escaping (Int) -> Void) in
                rig.clock.schedule(at: rig.clock.now + moment) { done(value) }
            }
        },
        Specimen("retry with backoff") { $0.source.retry(2, backoff: brief, scheduler: $0.clock) },
        Specimen("debounce") { $0.pacedSource.debounce(for: moment, scheduler: $0.clock) },
        Specimen("throttle") { $0.pacedSource.throttle(for: .seconds(1), scheduler: $0.clock, latest: true) },
        Specimen("timeout") { $0.source.timeout(.seconds(1000), scheduler: $0.clock) },
        Specimen("delay") { $0.source.delay(for: moment, scheduler: $0.clock) },
        Specimen("receive on") { $0.source.receive(on: $0.clock) },
        Specimen("receive at once") { $0.source.receive(on: ImmediateScheduler.shared) },
        Specimen("subscribe on") { $0.source.subscribe(on: $0.clock) },
    ]
}

private let moment = Duration.milliseconds(500)
private let brief = Backoff(initial: moment, maximum: moment)

/// Erases the types without one of the library's operators, which could hide a specimen's fault.
private struct Eraser<Input, Failure: Error>: Subscriber {
    let downstream: AnySubscriber<Any, any Error>

    func receive(subscription: any Subscription) { downstream.receive(subscription: subscription) }

    func receive(_ input: Input) -> Demand { downstream.receive(input) }

    func receive(completion: Subscribers.Completion<Failure>) {
        switch completion {
        case .finished: downstream.receive(completion: .finished)
        case .failure(let error): downstream.receive(completion: .failure(error))
        }
    }
}
