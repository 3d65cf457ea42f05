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
        var started = 0
        let flattened = (0...).publisher.flatMap(maxPublishers: .max(2)) { value in
            started += 1
            return Just(value)
        }
        #expect(flattened.probe(demand: .max(3)).values == [0, 1, 2])
        #expect(started == 5)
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

    @Test func combineLatestOfThreeFinishesIfOneNeverSends() {
        #expect(Just(1).combineLatest(Just(2), Just(3)).map { [$0, $1, $2] }.probe().values == [[1, 2, 3]])
        #expect(left.combineLatest(right, Empty<Int, Fault>()).probe().isFinished)
    }
}
