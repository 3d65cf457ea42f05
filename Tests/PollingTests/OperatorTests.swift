import Foundation
import Polling
import Testing

struct Operators {
    let source = ManualSource()

    /// Whatever the pace of demand, an operator that loses nothing gives what its namesake on `Array` does.
    @Test(arguments: UInt64(0)..<30) func agreeWithArrays(seed: UInt64) {
        var random = SeededGenerator(seed: seed)
        let array = (0..<random.pick(0..<30)).map { _ in random.pick(0..<5) }
        let (values, count, clock) = (array.publisher, random.pick(0..<8), VirtualScheduler())
        func check<T: Equatable>(_ publisher: some Publisher<T, Never>, _ expected: [T], line: Int = #line) {
            let probe = publisher.probe(demand: .none) { _, _ in .max(random.pick(0..<2)) }
            for _ in 0..<200 where !probe.hasEnded {
                probe.request(.max(random.pick(0..<4)))
                clock.advance(by: .seconds(1))
            }
            #expect(probe.values == expected && probe.isFinished, "line \(line)")
            #expect(probe.record.breaches == [], "line \(line)")
        }
        let changes = array.indices.filter { $0 == 0 || array[$0] != array[$0 - 1] }.map { array[$0] }
        let triples = stride(from: 0, to: array.count, by: 3).map { Array(array[$0...].prefix(3)) }
        check(values.map { -$0 }, array.map { -$0 })
        check(values.filter { $0 > 1 }, array.filter { $0 > 1 })
        check(values.compactMap { $0 > 1 ? "\($0)" : nil }, array.filter { $0 > 1 }.map { "\($0)" })
        check(values.scan(0, +), array.indices.map { array[...$0].reduce(0, +) })
        check(values.reduce(1, +), [array.reduce(1, +)])
        check(values.collect(), [array])
        check(values.collect(3), triples)
        check(values.removeDuplicates(), changes)
        check(values.prefix(count), Array(array.prefix(count)))
        check(values.prefix { $0 < 4 }, Array(array.prefix { $0 < 4 }))
        check(values.first { $0 == 2 }, array.contains(2) ? [2] : [])
        check(values.dropFirst(count), Array(array.dropFirst(count)))
        check(values.prepend(8, 9).append(7), [8, 9] + array + [7])
        check(values.flatMap(maxPublishers: .max(1)) { (0..<$0).publisher }, array.flatMap { 0..<$0 })
        check(values.flatMap { (0..<$0).publisher }.collect().map { $0.sorted() }, [array.flatMap { 0..<$0 }.sorted()])
        check(values.zip(values.dropFirst(count), -), zip(array, array.dropFirst(count)).map(-))
        check(values.zip(values, values).map { [$0, $1, $2] }, array.map { [$0, $0, $0] })
        check(values.buffer(size: count, prefetch: .keepFull, whenFull: .dropOldest), array)
        check(values.subscribe(on: clock).delay(for: .seconds(2), scheduler: clock).receive(on: clock), array)
    }

    @Test func stateBelongsToEachSubscription() {
        let sums = [1, 2].publisher.scan(0, +)
        #expect(sums.probe().values + sums.probe().values == [1, 3, 1, 3])
    }

    @Test func aThrownErrorCancelsUpstream() {
        let probe = source.tryMap { if $0 < 0 { throw Fault.second } else { $0 } }.probe()
        source.emit(1, -1, 2)
        #expect(probe.values == [1] && probe.failure as? Fault == .second)
        #expect(source.links.isEmpty)
    }

    @Test func decodeFailsOnTheFirstBadDocument() {
        let documents = ["[1]", "<html>", "[2]"].map { Data($0.utf8) }
        let probe = documents.publisher.decode(type: [Int].self, decoder: JSONDecoder()).probe()
        #expect(probe.values == [[1]] && probe.failure is DecodingError)
    }

    @Test func failuresAreMappedAndReplaced() {
        let failing = Fail<Int, Fault>(error: .first).prepend(1)
        #expect(failing.mapError { _ in Fault.second }.probe().failure == .second)
        #expect(failing.replaceError(with: 9).probe().values == [1, 9])
        #expect(failing.collect(2).probe().values == [])
        #expect(failing.reduce(0, +).probe().values == [])
    }

    @Test func catchHandsOnUnmetDemand() {
        let fallback = ManualSource()
        let probe = source.catch { _ in fallback }.probe(demand: .max(3))
        source.emit(1)
        source.end(.failure(.first))
        #expect(fallback.demand == .max(2))
        fallback.emit(2)
        fallback.end(.failure(.second))
        #expect(probe.values == [1, 2] && probe.failure == .second)
    }

    @Test func retryGivesUpAfterItsCount() {
        let probe = Fail<Int, Fault>(error: .first).prepend(1).retry(2).probe()
        #expect(probe.values == [1, 1, 1] && probe.failure == .first)
    }

    @Test func immediateFailuresAreRetriedWithoutRecursion() {
        #expect(Fail<Int, Fault>(error: .first).retry(50_000).probe().failure == .first)
    }

    @Test func aBufferDropsByItsStrategy() {
        func kept(_ strategy: Publishers.BufferingStrategy<Fault>) -> Probe<Int, Fault> {
            let probe = source.buffer(size: 2, prefetch: .byRequest, whenFull: strategy).probe(demand: .max(1))
            source.emit(1, 2, 3, 4, 5)
            source.end()
            probe.request(.unlimited)
            return probe
        }
        #expect(kept(.dropNewest).values == [1, 2, 3])
        #expect(kept(.dropOldest).values == [1, 4, 5])
        #expect(kept(.customError { .second }).failure == .second)
    }

    @Test func aBufferThatKeepsFullAsksForWhatFits() {
        let probe = source.buffer(size: 3, prefetch: .keepFull, whenFull: .dropNewest).probe(demand: .none)
        source.emit(1, 2, 3)
        #expect(source.demand == Demand.none)
        probe.request(.max(2))
        #expect(probe.values == [1, 2] && source.demand == .max(2))
    }

    @Test func shareKeepsOneSubscriptionWhileAnyoneListens() {
        let shared = source.share()
        let first = shared.probe(demand: .none)
        #expect(source.demand == Demand.none)
        let second = shared.probe()
        source.emit(1)
        first.request(.unlimited)
        source.emit(2)
        second.cancel()
        source.emit(3)
        #expect(first.values == [2, 3] && second.values == [1, 2])
        #expect(source.subscriptionCount == 1)

        first.cancel()
        #expect(source.links.isEmpty)
        let third = shared.probe()
        source.emit(4)
        source.end()
        #expect(third.values == [4] && shared.probe().isFinished)
        #expect(source.subscriptionCount == 2)
    }

    @Test func handleEventsSeesBothDirections() {
        var log: [String] = []
        let watched = source.handleEvents(
            receiveSubscription: { _ in log.append("subscribe") }, receiveOutput: { log.append("\($0)") },
            receiveCompletion: { log.append("\($0)") }, receiveCancel: { log.append("cancel") },
            receiveRequest: { log.append("\($0)") })
        let probe = watched.probe(demand: .max(1)) { _, _ in .max(2) }
        source.emit(7)
        source.end()
        probe.cancel()
        watched.probe(demand: .none).cancel()
        #expect(log == ["subscribe", "max(1)", "7", "max(2)", "finished", "subscribe", "cancel"])
    }

    @Test func asyncMapAsksForOneValueAndOnlyOnDemand() {
        var finish: ((String) -> Void)?
        let mapped = source.asyncMap { (_, done: @escaping (String) -> Void) in
            finish = done
            return nil
        }
        let probe = mapped.probe(demand: .none)
        #expect(source.demand == Demand.none)
        probe.request(.max(5))
        #expect(source.demand == .max(1))
        source.emit(1)
        #expect(source.demand == Demand.none)
        finish?("one")
        finish?("one again")
        source.emit(2)
        source.end(.failure(.first))
        #expect(!probe.hasEnded)
        finish?("two")
        #expect(probe.values == ["one", "two"] && probe.failure == .first)
    }

    @Test func asyncMapCancelsItsWorkAndIgnoresALateResult() {
        let mapped = source.asyncMap { [source] (value, done: @escaping (Int) -> Void) in
            AnyCancellable {
                done(value)
                source.end()
            }
        }
        let (probe, bystander) = (mapped.probe(), source.probe(demand: .none))
        source.emit(1)
        probe.cancel()
        #expect(bystander.isFinished)
        #expect(probe.values == [] && !probe.hasEnded)
    }
}
