import Dispatch
import Polling
import Testing

/// What the compiler warns of is tested from outside the package, by scripts/test-library-consumer.
struct Isolation {
    @Test func publishersCanBePassedIntoATask() async {
        let ticks = RepeatingTimerPublisher(interval: 0.001).scan(0) { count, _ in count + 1 }.prefix(3)
        let both = Publishers.Zip(ticks, [10, 20, 30].publisher)
        let sums = (0..<2).map { _ in Task.detached { await both.values.reduce(0) { $0 + $1.0 + $1.1 } } }
        for sum in sums { #expect(await sum.value == 66) }
    }

    @MainActor @Test func mainActorClosuresRunThere() async {
        let (seen, see) = AsyncStream.makeStream(of: Int.self)
        let subscription = RepeatingTimerPublisher(interval: 0.001).prefix(2)
            .map(on: MainActor.self) {
                dispatchPrecondition(condition: .onQueue(.main))
                return 1
            }
            .receive(on: DispatchQueue.global())
            .sink(on: MainActor.self) { _ in
                see.finish()
            } receiveValue: {
                dispatchPrecondition(condition: .onQueue(.main))
                see.yield($0)
            }
        var sum = 0
        for await value in seen { sum += value }
        #expect(sum == 2)
        subscription.cancel()
    }

    @MainActor @Test func aValueSentOnTheMainActorDoesNotOvertakeAnEarlierOne() async {
        let (seen, see) = AsyncStream.makeStream(of: Int.self)
        let subject = PassthroughSubject<Int, Never>()
        let subscription = subject.sink(on: MainActor.self) { _ in
            see.finish()
        } receiveValue: {
            see.yield($0)
        }
        inParallel([{ subject.send(1) }])
        subject.send(2)
        subject.send(completion: .finished)
        var values: [Int] = []
        for await value in seen { values.append(value) }
        #expect(values == [1, 2])
        subscription.cancel()
    }

    @MainActor @Test func aValueSentOnTheMainActorReachesItAtOnce() {
        let seen = Shared<[Int?]>([])
        let subscription = [1, 2, nil].publisher.compactMap(on: MainActor.self) { $0 }
            .filter(on: MainActor.self) { $0 > 1 }.sink(on: MainActor.self) { seen.append($0) }
        #expect(seen.value == [2])
        subscription.cancel()
    }
}
