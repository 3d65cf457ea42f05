import Foundation
import Polling
import Testing

/// The Reactive Streams rules, held against every publisher and operator. Serial, since its rigs share a signal.
@Suite(.serialized) struct Contract {
    private func expectKept(by probe: Probe<Any, any Error>, _ comment: Comment? = nil) {
        #expect(probe.record.breaches == [], comment)
        #expect(probe.record.signalsAfterCancel == 0, comment)
    }

    @Test func coversEveryOperator() throws {
        let folder = repository.appending(path: "Sources/Polling/Operators")
        var operators: Set<Substring> = []
        for file in try FileManager.default.contentsOfDirectory(at: folder, includingPropertiesForKeys: nil) {
            let source = try String(contentsOf: file, encoding: .utf8)
            operators.formUnion(source.matches(of: /public func `?(\w+)/).map(\.1))
        }
        let covered = Specimen.all.map { $0.testDescription.prefix { $0 != " " } }
        #expect(operators.contains("debounce"))
        #expect(operators.subtracting(covered) == ["connect", "sink"], "only these give no publisher")
    }

    @Test(arguments: Specimen.all) func sendsNothingWithoutDemand(specimen: Specimen) {
        let rig = Rig()
        let probe = specimen.probe(in: rig)
        probe.request(.none)
        rig.run(steps: 10)
        rig.end(.finished)
        #expect(probe.record.subscription != nil)
        #expect(probe.count == 0)
        probe.cancel()
        expectKept(by: probe)
    }

    @Test(arguments: Specimen.all) func demandAddsUp(specimen: Specimen) {
        let rig = Rig()
        let probe = specimen.probe(in: rig, demand: .max(1)) { probe, _ in probe.count == 2 ? .max(4) : .none }
        probe.request(.max(2))
        probe.request(.max(3))
        rig.run(steps: 60)
        rig.end(.finished)
        #expect(probe.count == min(10, specimen.limit))
        probe.cancel()
        expectKept(by: probe)
    }

    @Test(arguments: Specimen.all) func demandSaturates(specimen: Specimen) {
        let rig = Rig()
        let probe = specimen.probe(in: rig, demand: .max(.max - 1)) { _, _ in .max(.max - 1) }
        probe.request(.max(.max - 1))
        probe.request(.unlimited)
        rig.run(steps: 60)
        rig.end(.finished)
        #expect(probe.count >= min(20, specimen.limit))
        probe.cancel()
        expectKept(by: probe)
    }

    @Test(arguments: Specimen.all) func signalsDoNotOverlapWhenASubscriberCausesMore(specimen: Specimen) {
        let rig = Rig()
        let probe = specimen.probe(in: rig, demand: .max(2)) { probe, _ in
            guard probe.count < 8 else { return .none }
            probe.request(.max(1))
            // Signals are delivered on the event loop, which cannot wait for itself.
            if specimen.testDescription != "SignalPublisher" { rig.emit() }
            return .none
        }
        rig.run(steps: 60)
        rig.end(.finished)
        #expect(probe.count == min(9, specimen.limit))
        probe.cancel()
        expectKept(by: probe)
    }

    @Test(arguments: Specimen.all.filter(\.ends), [Subscribers.Completion<Fault>.finished, .failure(.first)])
    func theEndIsFinalAndFreesEverything(specimen: Specimen, ending: Subscribers.Completion<Fault>) {
        let rig = Rig()
        weak var released: Probe<Any, any Error>?
        var subscription: (any Subscription)?
        do {
            let probe = specimen.probe(in: rig, demand: .unlimited)
            (released, subscription) = (probe, probe.record.subscription)
            rig.run(steps: 5)
            rig.end(ending)
            #expect(probe.hasEnded)
            probe.request(.unlimited)
            rig.run(steps: 5)
            rig.end(ending)
            expectKept(by: probe)
        }
        #expect(released == nil)
        #expect(rig.isIdle)
        subscription?.cancel()
    }

    @Test(arguments: Specimen.all, [0, 3])
    func cancelIsIdempotentAndFreesEverything(specimen: Specimen, steps: Int) {
        let rig = Rig()
        weak var released: Probe<Any, any Error>?
        var subscription: (any Subscription)?
        do {
            let probe = specimen.probe(in: rig, demand: .max(steps * 2))
            (released, subscription) = (probe, probe.record.subscription)
            rig.run(steps: steps)
            rig.emit()
            probe.cancel()
            #expect(rig.isIdle)
            probe.cancel()
            probe.request(.unlimited)
            rig.run(steps: 5)
            rig.end(.failure(.first))
            expectKept(by: probe)
        }
        #expect(released == nil)
        subscription?.cancel()
    }

    @Test(arguments: Specimen.all.filter { $0.limit > 0 }) func cancelInsideADeliveryStopsAtOnce(specimen: Specimen) {
        let rig = Rig()
        let probe = specimen.probe(in: rig, demand: .unlimited) { probe, _ in
            probe.cancel()
            return .unlimited
        }
        rig.run(steps: 10)
        rig.end(.finished)
        #expect(probe.count == 1)
        #expect(!probe.hasEnded)
        #expect(rig.isIdle)
        expectKept(by: probe)
    }

    /// The depth is measured, so a few thousand show any growth. `POLLING_REREQUESTS` sets another number.
    @Test(arguments: Specimen.all.filter { $0.limit == .max })
    func reRequestsDoNotGrowTheStack(specimen: Specimen) {
        let count = ProcessInfo.processInfo.environment["POLLING_REREQUESTS"].flatMap { Int($0) } ?? 3000
        expectFlatStack(specimen, count: count)
    }

    @Test func aMillionReRequestsDoNotGrowTheStack() {
        expectFlatStack(Specimen("map") { $0.source.map { $0 } }, count: 1_000_000)
    }

    private func expectFlatStack(_ specimen: Specimen, count: Int) {
        let rig = Rig(isSynchronous: true)
        var (highest, depth) = (0, 0)
        let probe = specimen.probe(in: rig, demand: .max(1)) { probe, _ in
            let address = withUnsafeTemporaryAllocation(of: Int.self, capacity: 1) { Int(bitPattern: $0.baseAddress) }
            highest = max(highest, address)
            depth = max(depth, highest - address)
            if probe.count < count { probe.request(.max(1)) }
            return .none
        }
        for _ in 0..<count * 2 where probe.count < count { rig.run(steps: 1) }
        #expect(probe.count == count)
        #expect(depth < 64 << 10)
        probe.cancel()
        expectKept(by: probe)
    }

    @Test(arguments: Specimen.all) func survivesRandomInterleavings(specimen: Specimen) {
        for seed: UInt64 in 0..<60 {
            var random = SeededGenerator(seed: seed)
            let rig = Rig()
            weak var released: Probe<Any, any Error>?
            do {
                let probe = specimen.probe(in: rig, demand: .max(random.pick(0..<3))) { probe, _ in
                    if random.pick(0..<3) == 0 { disturb(rig, probe, &random, isInsideDelivery: true) }
                    return .max(random.pick(0..<2))
                }
                var outer = SeededGenerator(seed: ~seed)
                for _ in 0..<80 { disturb(rig, probe, &outer, isInsideDelivery: false) }
                probe.cancel()
                expectKept(by: probe, "seed \(seed)")
                released = probe
                probe.react = { _, _ in .none }
            }
            #expect(rig.isIdle && released == nil, "seed \(seed)")
        }
    }

    private func disturb(
        _ rig: Rig, _ probe: Probe<Any, any Error>, _ random: inout SeededGenerator, isInsideDelivery: Bool
    ) {
        let link = rig.upstream.links.randomElement(using: &random)
        switch random.pick(0..<100) {
        case 0: probe.cancel()
        case 1: probe.request(.unlimited)
        case 2..<5: link?.end(.finished)
        case 5..<7: link?.end(.failure(.first))
        case 7..<25: probe.request(.max(random.pick(0..<4)))
        case 25..<65: link?.emit()
        case _ where isInsideDelivery: break
        case 65: for ending in rig.endings { ending(.finished) }
        case 66..<80: rig.emit()
        case 80..<85: rig.clock.jump(by: .seconds(10))
        default: rig.clock.advance(by: .milliseconds(random.pick(0..<1500)))
        }
    }
}
