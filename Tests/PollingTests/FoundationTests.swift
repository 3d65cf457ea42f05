import PollingFoundation
import Testing

struct FoundationPublishers {
    let session = URLSession(configuration: .ephemeral)

    @Test func aDataTaskWaitsForDemandAndGivesAnyStatus() throws {
        let server = try LoopbackServer()
        let probe = session.dataTaskPublisher(for: server.url).probe(demand: .none)
        #expect(!server.hasWaitingClient)
        probe.request(.max(1))
        try server.acceptRequest().reply("gone", status: 404)
        try probe.wait { $0.completion != nil }
        #expect(probe.values.map(\.data) == [Data("gone".utf8)] && probe.isFinished)
        #expect((probe.values.first?.response as? HTTPURLResponse)?.statusCode == 404)
    }

    @Test func aDataTaskFailsWithItsError() throws {
        let server = try LoopbackServer(isListening: false)
        let probe = session.dataTaskPublisher(for: URLRequest(url: server.url)).probe()
        try withExtendedLifetime(server) { try probe.wait { $0.completion != nil } }
        #expect(probe.failure?.code == .cannotConnectToHost)
    }

    @Test func cancellingADataTaskHangsUp() throws {
        let server = try LoopbackServer()
        let probe = session.dataTaskPublisher(for: server.url).probe()
        let connection = try server.acceptRequest()
        probe.cancel()
        #expect(try connection.readByte() == nil)
        #expect(!probe.hasEnded)
    }

    @Test func notificationsAreChosenByNameAndSender() {
        final class Sender {}
        let (center, name, sender) = (NotificationCenter(), Notification.Name("saved"), Sender())
        let all = center.publisher(for: name).probe()
        let own = center.publisher(for: name, object: sender).probe()
        center.post(name: name, object: sender, userInfo: ["id": 1])
        center.post(name: name, object: Sender())
        center.post(name: name, object: nil)
        center.post(name: .init("other"), object: sender)
        #expect(all.count == 3)
        #expect(own.values.map { $0.userInfo?["id"] as? Int } == [1])
    }

    @Test func aTimerTicksOnItsRunLoopOnceConnected() {
        let isOnItsThread = Shared<[Bool]>([])
        inParallel([
            {
                let thread = pthread_self()
                let timer = Timer.publish(every: 0.001, on: .current, in: .common).autoconnect()
                let probe = timer.prefix(3).map { _ in pthread_self() == thread }
                    .receive(on: DispatchQueue.global()).receive(on: RunLoop.current)
                    .map { $0 && pthread_self() == thread }.probe()
                // A loop with nothing in it would return instead of sleeping.
                let keeper = Timer.scheduledTimer(withTimeInterval: 600, repeats: false) { _ in }
                while !probe.hasEnded, keeper.isValid { _ = RunLoop.current.run(mode: .default, before: .now + 0.01) }
                isOnItsThread.update { $0 = probe.values }
            }
        ])
        #expect(isOnItsThread.value == [true, true, true])
    }

    @Test func aTimerStaysConnectedAndKeepsItsRunLoopRunning() {
        let ticks = Shared(0)
        inParallel([
            {
                var timer: Timer.TimerPublisher? = Timer.publish(every: 0.01, on: .current, in: .default)
                let probe = timer?.prefix(3).probe()
                _ = timer?.connect()
                // Now only the subscriber holds it, and the timer stops when that leaves.
                timer = nil
                runUntilEmpty()
                ticks.update { $0 = probe?.count ?? 0 }
            }
        ])
        #expect(ticks.value == 3)
    }

    @Test func aTimerCanBeConnectedAgain() {
        let ticks = Shared<[Int]>([])
        inParallel([
            {
                let timer = Timer.publish(every: 0.01, on: .current, in: .default)
                let probe = timer.probe { _, _ in
                    timer.connect().cancel()
                    return .none
                }
                let first = timer.connect()
                runUntilEmpty()
                ticks.append(probe.count)
                _ = timer.connect()
                first.cancel()
                runUntilEmpty()
                ticks.append(probe.count)
                probe.cancel()
            }
        ])
        #expect(ticks.value == [1, 2])
    }

    @Test func aRunLoopRunsWhileAnOperatorWaits() {
        let values = Shared<[Int]>([])
        inParallel([
            {
                let delayed = Just(1).delay(for: 0.01, scheduler: RunLoop.current)
                let probe = delayed.timeout(3600, scheduler: RunLoop.current).probe()
                runUntilEmpty()
                values.update { $0 = probe.values }
            }
        ])
        #expect(values.value == [1])
    }

    @Test func theMainRunLoopNeedNotRunUnderAnAsyncMain() async {
        let onMain = [1, 2, 3].publisher.receive(on: RunLoop.main).map { value in
            dispatchPrecondition(condition: .onQueue(.main))
            return value
        }
        var seen: [Int] = []
        for await values in onMain.collect().values { seen = values }
        #expect(seen == [1, 2, 3])
    }

    @Test func propertyListsAreEncodedAndDecoded() {
        let copies = Just([1]).encode(encoder: PropertyListEncoder())
            .decode(type: [Int].self, decoder: PropertyListDecoder())
        #expect(copies.probe().values == [[1]])
    }
}

/// The limit only keeps a broken test from hanging.
private func runUntilEmpty() {
    let limit = Date(timeIntervalSinceNow: 60)
    while Date() < limit, RunLoop.current.run(mode: .default, before: limit) {}
    #expect(Date() < limit, "something was left in the loop")
}
