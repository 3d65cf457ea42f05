import Polling
import Testing

struct Combining {
    let left = ManualSource()
    let right = ManualSource()
    let outer = ManualSource()

    @Test func mergeInterleavesAndFinishesWithTheLast() {
        let probe = left.merge(with: right, outer).probe()
        left.emit(1)
        right.emit(2)
        left.end()
        outer.emit(3)
        outer.end()
        #expect(!probe.hasEnded)
        right.end()
        #expect(probe.values == [1, 2, 3] && probe.isFinished)
    }

    @Test func mergeIsFairToEndlessSources() {
        let (ones, twos) = (repeatElement(1, count: .max).publisher, repeatElement(2, count: .max).publisher)
        let probe = ones.merge(with: twos).probe(demand: .none)
        for _ in 0..<6 { probe.request(.max(1)) }
        #expect(probe.values == [1, 2, 1, 2, 1, 2])
    }

    @Test func aFailureCancelsTheOtherSide() {
        let merged = left.merge(with: right).probe(demand: .none)
        let (zipped, combined) = (left.zip(right).probe(), left.combineLatest(right).probe())
        left.emit(1)
        right.end(.failure(.first))
        #expect([merged.failure, zipped.failure, combined.failure] == [.first, .first, .first])
        #expect(left.links.isEmpty)
    }

    @Test func flatMapRunsNoMoreThanItsLimit() {
        let probe = outer.flatMap(maxPublishers: .max(2)) { [left] _ in left }.probe()
        outer.emit(1, 2, 3)
        #expect(left.links.count == 2 && outer.demand == Demand.none)
        left.links.first?.end(.finished)
        #expect(outer.demand == .max(1))
        outer.end()
        left.emit(5)
        left.end()
        #expect(probe.values == [5] && probe.isFinished)
    }

    @Test func flatMapDoesNotRunAheadOfDemand() {
        let started = Shared(0)
        let flattened = (0...).publisher.flatMap(maxPublishers: .max(2)) { value in
            started.update { $0 += 1 }
            return Just(value)
        }
        #expect(flattened.probe(demand: .max(3)).values == [0, 1, 2])
        #expect(started.value == 5)
    }

    @Test func flatMapTakesAFailureFromEitherSide() {
        #expect(Just(1).flatMap { _ in Fail<Int, Fault>(error: .first) }.probe().failure == .first)
        #expect(Fail<Int, Fault>(error: .second).flatMap { Just($0) }.probe().failure == .second)
    }

    @Test func switchToLatestCancelsTheOlderAndHandsOnDemand() {
        let probe = outer.map { [left, right] in $0 == 0 ? left : right }.switchToLatest().probe(demand: .max(3))
        outer.emit(0)
        left.emit(10)
        outer.emit(1)
        #expect(left.links.isEmpty && right.demand == .max(2))
        outer.end()
        right.emit(20)
        #expect(!probe.hasEnded)
        right.end()
        #expect(probe.values == [10, 20] && probe.isFinished)
    }

    @Test func switchToLatestTakesAFailureFromEitherSide() {
        #expect(Just(Fail<Int, Fault>(error: .first)).switchToLatest().probe().failure == .first)
        #expect(Fail<Just<Int>, Fault>(error: .second).switchToLatest().probe().failure == .second)
        #expect(Just(Just(1)).switchToLatest().probe().values == [1])
    }

    @Test func zipFinishesWhenAFinishedSideRunsOut() {
        let probe = left.zip(right) { [$0, $1] }.probe()
        left.emit(1, 2)
        left.end()
        right.emit(10)
        #expect(!probe.hasEnded)
        right.emit(20)
        #expect(probe.values == [[1, 10], [2, 20]] && probe.isFinished)
        #expect(right.links.isEmpty)
    }

    @Test func combineLatestPairsTheNewest() {
        let probe = left.combineLatest(right) { [$0, $1] }.probe(demand: .max(3))
        left.emit(1, 2, 3)
        right.emit(10)
        left.emit(4)
        left.end()
        right.emit(20, 30, 40)
        right.end()
        probe.request(.unlimited)
        #expect(probe.values == [[3, 10], [4, 10], [4, 20], [4, 40]] && probe.isFinished)
    }

    @Test func upToFourAreCombined() {
        let (a, b, c, d) = ([1, 5].publisher, Just(2), Just(3), Just(4))
        #expect(a.merge(with: b, c, d).probe().values == [1, 5, 2, 3, 4])
        #expect(Publishers.Merge(a, b).probe().values == [1, 5, 2])
        #expect(Publishers.Merge3(a, b, c).probe().values == [1, 5, 2, 3])
        #expect(Publishers.Merge4(a, b, c, d).probe().values == [1, 5, 2, 3, 4])
        #expect(a.zip(b, c) { [$0, $1, $2] }.probe().values == [[1, 2, 3]])
        #expect(a.zip(b, c, d) { [$0, $1, $2, $3] }.probe().values == [[1, 2, 3, 4]])
        #expect(Publishers.Zip3(a, b, c).probe().values.map { [$0, $1, $2] } == [[1, 2, 3]])
        #expect(Publishers.Zip4(a, b, c, d).probe().values.map { [$0, $1, $2, $3] } == [[1, 2, 3, 4]])
        #expect(a.combineLatest(b, c) { [$0, $1, $2] }.probe().values == [[5, 2, 3]])
        #expect(a.combineLatest(b, c, d) { [$0, $1, $2, $3] }.probe().values == [[5, 2, 3, 4]])
        #expect(Publishers.CombineLatest3(a, b, c).probe().values.map { [$0, $1, $2] } == [[5, 2, 3]])
        #expect(Publishers.CombineLatest4(a, b, c, d).probe().values.map { [$0, $1, $2, $3] } == [[5, 2, 3, 4]])
    }

    @Test func anotherPublisherStartsAndStopsTheValues() {
        let probe = outer.drop(untilOutputFrom: left).prefix(untilOutputFrom: right).probe(demand: .max(5))
        outer.emit(1)
        left.emit(0)
        outer.emit(2, 3)
        right.emit(0)
        #expect(probe.values == [2, 3] && probe.isFinished)
        #expect(outer.links.isEmpty && left.links.isEmpty && right.links.isEmpty)
    }

    @Test func multicastWaitsToBeConnected() {
        let shared = left.multicast(subject: CurrentValueSubject(0))
        let (first, second) = (shared.probe(), shared.probe())
        #expect(left.subscriptionCount == 0)
        let connections = [shared.connect(), shared.connect()]
        left.emit(1)
        #expect(left.subscriptionCount == 1)
        connections[1].cancel()
        #expect(left.links.isEmpty)
        #expect(first.values == [0, 1] && second.values == [0, 1])
    }

    @Test func autoconnectLastsFromTheFirstSubscriberToTheLast() {
        let shared = left.makeConnectable().autoconnect()
        let (first, second) = (shared.probe(), shared.probe())
        left.emit(1)
        first.cancel()
        left.emit(2)
        second.cancel()
        #expect(left.links.isEmpty)
        let third = shared.probe()
        left.emit(3)
        #expect([first.values, second.values, third.values] == [[1], [1, 2], [3]])
        #expect([1, 2].publisher.makeConnectable().autoconnect().probe().values == [1, 2])
    }

    @Test func combineLatestOfThreeFinishesIfOneNeverSends() {
        #expect(Just(1).combineLatest(Just(2), Just(3)).map { [$0, $1, $2] }.probe().values == [[1, 2, 3]])
        #expect(left.combineLatest(right, Empty<Int, Fault>()).probe().isFinished)
    }
}
