import Foundation
import Testing

@testable import Polling

struct Sources {
    final class Model {
        @Published var count = 0
        var text = ""
    }

    @Test func aSequenceFinishesAlongWithItsLastElement() {
        let probe = [1, nil, 3].publisher.probe(demand: .max(3))
        #expect(probe.values == [1, nil, 3])
        #expect(probe.isFinished)
        #expect([Int]().publisher.probe(demand: .none).isFinished)
    }

    @Test func completionsNeedNoDemand() {
        #expect(Empty<Int, Never>().probe(demand: .none).isFinished)
        #expect(!Empty<Int, Never>(completeImmediately: false).probe().hasEnded)
        #expect(Fail<Int, Fault>(error: .first).probe(demand: .none).failure == .first)
        #expect(Result<Int, Fault>.failure(.second).publisher.probe(demand: .none).failure == .second)
    }

    @Test func deferredMakesAPublisherForEachSubscriber() {
        let made = Shared(0)
        let deferred = Deferred {
            made.update { $0 += 1 }
            return Just(made.value)
        }
        #expect(made.value == 0)
        #expect(deferred.probe().values + deferred.probe().values == [1, 2])
    }

    @Test func aFutureGivesItsFirstResultToEveryone() async throws {
        var promise: Future<Int, Fault>.Promise?
        let future = Future<Int, Fault> { promise = $0 }
        let early = future.probe()
        promise?(.success(1))
        promise?(.success(2))
        #expect(early.values == [1] && early.isFinished)
        #expect(try await future.value == 1)
        #expect(Future<Int, Fault> { $0(.failure(.first)) }.probe().failure == .first)
    }

    @Test func aFailedFutureNeedsNoDemand() {
        var promise: Future<Int, Fault>.Promise?
        let future = Future<Int, Fault> { promise = $0 }
        let early = future.probe(demand: .none)
        promise?(.failure(.first))
        #expect(early.failure == .first)
        #expect(future.probe(demand: .none).failure == .first)
    }

    @Test func subscribersKeepTheirOrderAsOthersLeave() {
        let subject = PassthroughSubject<Void, Never>()
        var heard: [Int] = []
        let subscriptions = (0..<100).map { index in subject.sink { heard.append(index) } }
        var random = SeededGenerator(seed: 1)
        var remaining = Array(0..<100)
        while !remaining.isEmpty {
            subscriptions[remaining.remove(at: random.pick(remaining.indices))].cancel()
            heard = []
            subject.send()
            #expect(heard == remaining)
        }
    }

    @Test func aPassthroughSubjectDropsWhatIsNotDemanded() {
        let subject = PassthroughSubject<Int, Fault>()
        let probe = subject.probe(demand: .max(1))
        subject.send(1)
        subject.send(2)
        probe.request(.max(1))
        subject.send(3)
        subject.send(completion: .failure(.first))
        subject.send(completion: .finished)
        #expect(probe.values == [1, 3])
        #expect(probe.failure == .first && subject.probe().failure == .first)
    }

    @Test func aCurrentValueSubjectKeepsTheNewest() {
        let subject = CurrentValueSubject<Int, Never>(0)
        let probe = subject.probe(demand: .max(1))
        subject.value = 1
        subject.value = 2
        probe.request(.max(1))
        subject.value = 3
        subject.send(completion: .finished)
        subject.value = 4
        #expect(probe.values == [0, 2] && probe.isFinished)
        #expect(subject.value == 3)
        #expect(subject.probe().values == [])
    }

    @Test func aSubjectLivesWhileItsSubscriptionIsHeld() {
        func check(_ make: () -> some Subject<Int, Never>) {
            var subject = Optional(make())
            weak let watched = subject
            let subscription = subject?.map { $0 }.sink { _ in }
            // This one drops its subscription, and so can never cancel.
            subject?.subscribe(AnySubscriber(receiveSubscription: { $0.request(.unlimited) }))
            subject = nil
            #expect(watched != nil)
            subscription?.cancel()
            #expect(watched == nil)
        }
        check { PassthroughSubject() }
        check { CurrentValueSubject(0) }
    }

    @Test func aSubscriberCanBeMadeOfClosures() {
        let log = Shared<[String]>([])
        let subscriber = AnySubscriber<Int, Never> { subscription in
            subscription.request(.max(1))
        } receiveValue: { value in
            log.append("\(value)")
            return value == 1 ? .max(1) : .none
        } receiveCompletion: { completion in
            log.append("\(completion)")
        }
        [1, 2, 3].publisher.subscribe(subscriber)
        Just(4).subscribe(subscriber)
        #expect(log.value == ["1", "2", "4", "finished"])
    }

    @Test func aSubjectCanSubscribe() {
        let subject = PassthroughSubject<Int, Never>()
        let probe = subject.probe()
        _ = [1, 2].publisher.subscribe(subject)
        #expect(probe.values == [1, 2] && probe.isFinished)
    }

    @Test func publishedFiresBeforeThePropertyChanges() {
        let model = Model()
        let probe = model.$count.map { "\(model.count)→\($0)" }.probe()
        model.count = 5
        model.count += 0
        #expect(probe.values == ["0→0", "0→5", "5→5"])
        probe.cancel()
    }

    @Test func aPublishedPropertySetByItsSubscriberEndsOnThatValue() {
        let model = Model()
        let clamp = model.$count.sink { if $0 > 10 { model.count = 10 } }
        model.count = 50
        #expect(model.count == 10)
        clamp.cancel()
    }

    @Test func assigningToAPublishedPropertyLastsAsLongAsItDoes() {
        let source = ManualSource()
        do {
            let model = Model()
            source.replaceError(with: 0).assign(to: &model.$count)
            source.emit(7)
            #expect(model.count == 7)
        }
        #expect(source.links.isEmpty)
    }

    @Test func aPublishedPropertyForgetsFinishedAssignments() {
        let (source, model) = (ManualSource(), Model())
        var kept: Int { model.$count.storage.assignments.withLock { $0.count } }
        Just(1).assign(to: &model.$count)
        source.replaceError(with: 0).assign(to: &model.$count)
        #expect(model.count == 1 && kept == 1)
        source.end()
        #expect(kept == 0)
    }

    @Test func aStoredSinkLastsAsLongAsItsCollection() {
        let (source, model) = (ManualSource(), Model())
        var (set, array) = (Set<AnyCancellable>(), [AnyCancellable]())
        source.map { "\($0)" }.replaceError(with: "").assign(to: \.text, on: model).store(in: &set)
        source.sink(receiveCompletion: { _ in }, receiveValue: { model.count = $0 }).store(in: &array)
        source.emit(1)
        set.removeAll()
        source.emit(2)
        array.removeAll()
        #expect(model.text == "1" && model.count == 2)
        #expect(source.links.isEmpty)
    }

    @Test func signalsAreCaughtOnlyWhileSubscribed() throws {
        func isCaught(_ signal: Int32) -> Bool {
            var action = sigaction()
            sigaction(signal, nil, &action)
            return action.__sigaction_handler.sa_handler != nil
        }
        let both = SignalPublisher(SIGUSR1, SIGUSR2, SIGKILL, -1).probe(demand: .none)
        let one = SignalPublisher(SIGUSR1).probe()
        for signal in [SIGUSR2, SIGUSR1, SIGUSR2] { raiseAndSettle(signal) }
        both.request(.unlimited)
        #expect(both.values == [SIGUSR2, SIGUSR1])

        both.cancel()
        #expect(isCaught(SIGUSR1) && !isCaught(SIGUSR2))
        kill(getpid(), SIGUSR1)
        try one.wait { $0.values == [SIGUSR1, SIGUSR1] }
        one.cancel()
        #expect(!isCaught(SIGUSR1))
    }
}
