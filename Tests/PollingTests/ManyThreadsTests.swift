import Foundation
import Polling
import Testing

/// Most telling under Thread Sanitizer: `swift test --sanitize=thread --filter ManyThreads`.
@Suite(.serialized) struct ManyThreads {
    @Test(arguments: Specimen.all) func keepsTheContract(specimen: Specimen) {
        for round in 0..<6 {
            let rig = Rig(signal: SIGURG)
            let probe = specimen.probe(in: rig, demand: .max(2)) { _, _ in .max(round % 2) }
            let emit: @Sendable () -> Void = { repeatedly { rig.emit() } }
            let request: @Sendable () -> Void = { repeatedly { probe.request(.max(1)) } }
            let tick: @Sendable () -> Void = { repeatedly { rig.clock.advance(by: .seconds(1)) } }
            let stop: @Sendable () -> Void = {
                for _ in 0..<round * 10 { sched_yield() }
                if round < 3 { probe.cancel() } else { rig.upstream.end(round == 3 ? .failure(.first) : .finished) }
            }
            inParallel([emit, emit, request, request, tick, stop])
            probe.cancel()
            EventLoop.shared.settle()
            #expect(probe.record.breaches == [])
            // A signal that was already on its way may still arrive.
            #expect(probe.record.signalsAfterCancel <= 1)
            #expect(rig.isIdle)
        }
    }

    @Test func mergedSendersLoseNothingAndKeepTheirOrder() throws {
        let subjects = (0..<4).map { _ in PassthroughSubject<Int, Never>() }
        let probe = Publishers.MergeMany(subjects).receive(on: DispatchQueue.global()).probe()
        inParallel(
            subjects.enumerated().map { sender, subject in
                { @Sendable in
                    for index in 0..<1000 { subject.send(sender * 1000 + index) }
                    subject.send(completion: .finished)
                }
            })
        try probe.wait { $0.completion != nil }
        let bySender = (0..<4).flatMap { sender in probe.values.filter { $0 / 1000 == sender } }
        #expect(bySender == Array(0..<4000))
        #expect(probe.record.breaches == [])
    }

    @Test(arguments: [false, true]) func noSenderIsLeftToDeliverAnothersFlood(isMerged: Bool) {
        let slow = PassthroughSubject<Int, Never>()
        let flooding = isMerged ? PassthroughSubject<Int, Never>() : slow
        let hasBegun = DispatchSemaphore(value: 0)
        let threads = Shared<[pthread_t]>([])
        let probe = (isMerged ? slow.merge(with: flooding) : AnyPublisher(slow)).probe { _, _ in
            threads.append(pthread_self())
            hasBegun.signal()
            usleep(1000)
            return .none
        }
        let flood: @Sendable () -> Void = {
            hasBegun.wait()
            for value in 1...100 { flooding.send(value) }
        }
        inParallel([{ slow.send(0) }, flood])
        #expect(probe.values == Array(0...100))
        #expect(threads.value.count { $0 == threads.value.first } <= 3)
    }

    @Test func aSubscriberMayWaitForAThreadThatSendsToIt() {
        let subject = PassthroughSubject<Int, Never>()
        let probe = subject.probe { _, value in
            if value == 0 { inParallel([{ for value in 1...1000 { subject.send(value) } }]) }
            return .none
        }
        subject.send(0)
        #expect(probe.values == Array(0...1000))
    }

    @Test func subjectsMayFeedEachOtherFromTwoThreads() {
        let subjects = [PassthroughSubject<Int, Never>(), PassthroughSubject<Int, Never>()]
        let probes = [0, 1].map { side in
            subjects[side].probe { _, value in
                if value > 0 { for _ in 0..<20 { subjects[1 - side].send(0) } }
                return .none
            }
        }
        inParallel(subjects.map { subject in { repeatedly { subject.send(1) } } })
        #expect(probes.map(\.count) == [2100, 2100])
    }

    @Test func autoconnectKeepsAConnectionForWhoeverStays() {
        let source = ManualSource()
        let shared = source.makeConnectable().autoconnect()
        let stayer = Probe<Int, Fault>(demand: .unlimited)
        let comeAndGo: @Sendable () -> Void = { repeatedly { shared.probe().cancel() } }
        inParallel([comeAndGo, comeAndGo, { shared.subscribe(stayer) }])
        source.emit(1)
        #expect(stayer.values == [1])
        stayer.cancel()
        #expect(source.links.isEmpty)
    }

    @Test func noDemandIsLostBetweenThreads() throws {
        let worked = (0...).publisher.asyncMap { (value, done: @escaping (Int) -> Void) in
            DispatchQueue.global().schedule { done(value) }
            return nil
        }
        let probe = worked.zip((0...).publisher.receive(on: EventLoop.shared), +).probe(demand: .none)
        inParallel(Array(repeating: { repeatedly { probe.request(.max(5)) } }, count: 4))
        try probe.wait { $0.values.count == 2000 }
        #expect(probe.values == (0..<2000).map { $0 * 2 })
        #expect(probe.record.breaches == [])
        probe.cancel()
    }

    @Test func everySubscriberEndsOnTheCurrentValue() {
        let subject = CurrentValueSubject<Int, Never>(0)
        let probes = (0..<3).map { _ in Probe<Int, Never>(demand: .unlimited) }
        let senders: [@Sendable () -> Void] = (1...3).map { value in { repeatedly { subject.send(value) } } }
        let subscribers: [@Sendable () -> Void] = probes.map { probe in { subject.subscribe(probe) } }
        inParallel(senders + subscribers)
        #expect(probes.map(\.values.last) == Array(repeating: subject.value, count: 3))
    }

    @Test func realTimersAreRequestedAndCancelledFromAnyThread() throws {
        let timer = RepeatingTimerPublisher(interval: .microseconds(100))
        let probes = (0..<8).map { _ in timer.probe(demand: .none) }
        inParallel(probes.map { probe in { repeatedly { probe.request(.max(1)) } } })
        for probe in probes { try probe.wait { $0.values.count >= 20 } }
        inParallel((probes + probes).map { probe in { probe.cancel() } })
        EventLoop.shared.settle()
        #expect(probes.allSatisfy { $0.record.breaches.isEmpty && $0.record.signalsAfterCancel <= 1 })
    }

    @Test func longPollsAreCancelledFromAnyThread() throws {
        let server = try LoopbackServer()
        let publisher = LongPollingPublisher<Int>(url: server.url, interval: .zero)
        let probes = (0..<8).map { _ in publisher.probe(demand: .none) }
        inParallel(probes.map { probe in { probe.request(.max(1)) } })
        let connections = try probes.map { _ in try server.acceptRequest() }
        inParallel(probes.map { probe in { probe.cancel() } })
        for connection in connections { #expect(try connection.readByte() == nil) }
    }
}

/// Yields between turns, so that threads interleave even on a machine with few cores.
private func repeatedly(_ action: () -> Void) {
    for turn in 0..<100 {
        action()
        if turn.isMultiple(of: 10) { sched_yield() }
    }
}
