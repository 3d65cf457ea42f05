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
        check(values.map(\.self, \.description).map { "\($0)/\($1)" }, array.map { "\($0)/\($0)" })
        check(values.map { (a: $0, b: 8, c: 9) }.map(\.c, \.a, \.b).map { [$0, $1, $2] }, array.map { [9, $0, 8] })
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
        check(values.drop { $0 < 3 }, Array(array.drop { $0 < 3 }))
        check(values.last(), array.suffix(1))
        check(values.last { $0 < 2 }, array.filter { $0 < 2 }.suffix(1))
        check(values.count(), [array.count])
        check(values.min(), Array(array.sorted().prefix(1)))
        check(values.max(), array.sorted().suffix(1))
        check(values.min { $0 / 2 < $1 / 2 }, array.min { $0 / 2 < $1 / 2 }.map { [$0] } ?? [])
        check(values.max { $0 / 2 < $1 / 2 }, array.max { $0 / 2 < $1 / 2 }.map { [$0] } ?? [])
        check(values.contains(count), [array.contains(count)])
        check(values.contains { $0 > count }, [array.contains { $0 > count }])
        check(values.allSatisfy { $0 < count }, [array.allSatisfy { $0 < count }])
        check(values.output(at: count), Array(array.dropFirst(count).prefix(1)))
        check(values.output(in: count..<9), Array(array.prefix(9).dropFirst(count)))
        check(values.output(in: count...), Array(array.dropFirst(count)))
        check(values.ignoreOutput().count(), [0])
        check(values.filter { $0 > count }.replaceEmpty(with: -1).first(), [array.first { $0 > count } ?? -1])
        check(values.map { $0 > 1 ? $0 : nil }.replaceNil(with: -1), array.map { $0 > 1 ? $0 : -1 })
        check(values.prepend([8, 9]).append(6...7).prepend(Just(5)), [5, 8, 9] + array + [6, 7])
        check(values.prepend(8, 9).append(7), [8, 9] + array + [7])
        check(values.flatMap(maxPublishers: .max(1)) { (0..<$0).publisher }, array.flatMap { 0..<$0 })
        check(values.flatMap { (0..<$0).publisher }.collect().map { $0.sorted() }, [array.flatMap { 0..<$0 }.sorted()])
        check(values.zip(values.dropFirst(count), -), zip(array, array.dropFirst(count)).map(-))
        check(values.zip(values, values).map { [$0, $1, $2] }, array.map { [$0, $0, $0] })
        check(values.buffer(size: count, prefetch: .keepFull, whenFull: .dropOldest), array)
        check(values.subscribe(on: clock).delay(for: .seconds(2), scheduler: clock).receive(on: clock), array)
    }

    @Test func throwingFormsAgreeWithTheirNamesakesUntilTheyThrow() {
        func check<T: Equatable>(
            _ expected: [T], line: Int = #line, _ apply: (AnyPublisher<Int, Never>) -> AnyPublisher<T, any Error>
        ) {
            let good = apply(AnyPublisher([1, 1, 3, 2].publisher)).probe()
            #expect(good.values == expected && good.isFinished, "line \(line)")
            #expect(apply(AnyPublisher([1, -1].publisher)).probe().failure as? Fault == .first, "line \(line)")
        }
        @Sendable func valid(_ value: Int) throws -> Int {
            if value < 0 { throw Fault.first }
            return value
        }
        check([30, 20]) { $0.tryCompactMap { try valid($0) > 1 ? $0 * 10 : nil } }
        check([1, 2, 5, 7]) { $0.tryScan(0) { try $0 + valid($1) } }
        check([3, 2]) { $0.tryFilter { try valid($0) > 1 } }
        check([1, 3, 2]) { $0.tryRemoveDuplicates { try $0 == valid($1) } }
        check([3, 2]) { $0.tryDrop { try valid($0) < 3 } }
        check([1, 1]) { $0.tryPrefix { try valid($0) < 3 } }
        check([7]) { $0.tryReduce(0) { try $0 + valid($1) } }
        check([3]) { $0.tryFirst { try valid($0) > 1 } }
        check([2]) { $0.tryLast { try valid($0) > 1 } }
        check([1]) { $0.tryMin { try valid($0) < valid($1) } }
        check([3]) { $0.tryMax { try valid($0) < valid($1) } }
        check([true]) { $0.tryContains { try valid($0) == 2 } }
        check([false]) { $0.tryAllSatisfy { try valid($0) < 3 } }

        let failing = Fail<Int, Fault>(error: .second)
        #expect(failing.tryCatch { _ in Just(try valid(1)) }.probe().values == [1])
        #expect(failing.tryCatch { _ in Just(try valid(-1)) }.probe().failure as? Fault == .first)
    }

    @Test func foldsMissNothingWhenDemandComesLate() {
        let subject = PassthroughSubject<Int, Never>()
        let first = subject.first().probe(demand: .none)
        let sum = subject.reduce(0, +).probe(demand: .none)
        let all = subject.collect().probe(demand: .none)
        for value in 1...3 { subject.send(value) }
        subject.send(completion: .finished)
        first.request(.max(1))
        sum.request(.max(1))
        all.request(.max(1))
        #expect(first.values == [1] && sum.values == [6] && all.values == [[1, 2, 3]])
        #expect(first.isFinished && sum.isFinished && all.isFinished)
    }

    @Test func aSettledFoldCancelsUpstreamBeforeThereIsDemand() {
        let probe = (0...).publisher.contains(5).probe(demand: .none)
        probe.request(.max(1))
        #expect(probe.values == [true] && probe.isFinished)
    }

    @Test func nilIsAValueLikeAnyOther() {
        let values = [Int?.none, nil].publisher
        #expect(values.first().probe().values == [nil])
        #expect(values.last().probe().values == [nil])
        #expect(values.reduce(Int?.some(1)) { $1 }.probe().values == [nil])
        #expect(Future<Int?, Never> { $0(.success(nil)) }.probe().values == [nil])
    }

    @Test func anEmptyArrayIsOneValueOfAPublisherOfArrays() {
        #expect(Just([1]).prepend([]).append([]).probe().values == [[], [1], []])
    }

    @Test func encodeFailsOnTheFirstBadValue() {
        let probe = [1.5, .nan, 2].publisher.encode(encoder: JSONEncoder()).probe()
        #expect(probe.values == [Data("1.5".utf8)] && probe.failure is EncodingError)
    }

    @Test func printWritesEverySignal() {
        let log = Transcript()
        _ = Just(7).print("p", to: log).assertNoFailure().probe(demand: .max(2))
        _ = Fail<Int, Fault>(error: .first).print(to: log).probe()
        source.print(to: log).probe(demand: .none).cancel()
        let expected = """
            p: receive subscription: (Just)
            p: request max: (2)
            p: receive value: (7)
            p: receive finished
            receive subscription: (Fail)
            request unlimited
            receive error: (first)
            receive subscription: (ManualSource)
            receive cancel

            """
        #expect(log.lines.value.joined() == expected)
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
        let log = Shared<[String]>([])
        let watched = source.handleEvents(
            receiveSubscription: { _ in log.append("subscribe") }, receiveOutput: { log.append("\($0)") },
            receiveCompletion: { log.append("\($0)") }, receiveCancel: { log.append("cancel") },
            receiveRequest: { log.append("\($0)") })
        let probe = watched.probe(demand: .max(1)) { _, _ in .max(2) }
        source.emit(7)
        source.end()
        probe.cancel()
        watched.probe(demand: .none).cancel()
        #expect(log.value == ["subscribe", "max(1)", "7", "max(2)", "finished", "subscribe", "cancel"])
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
