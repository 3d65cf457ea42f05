import Polling
import Testing

struct Values {
    @Test func eachNextIsOneUnitOfDemand() async {
        let requests = Shared<[Demand]>([])
        var iterator = (1...).publisher.handleEvents(receiveRequest: { requests.append($0) }).values.makeAsyncIterator()
        #expect(requests.value == [])
        let values = [await iterator.next(), await iterator.next()]
        #expect(values == [1, 2])
        #expect(requests.value == [.max(1), .max(1)])
    }

    @Test func aFailureIsThrownOnceWithItsType() async {
        var iterator = Fail<Int, Fault>(error: .first).prepend(1).values.makeAsyncIterator()
        var log: [String] = []
        for _ in 0..<3 {
            do throws(Fault) {
                log.append("\(try await iterator.next() ?? -1)")
            } catch {
                log.append("\(error)")
            }
        }
        #expect(log == ["1", "first", "-1"])
    }

    @Test func leavingTheLoopCancelsUpstream() async {
        let isCancelled = Shared(false)
        let numbers = (1...).publisher.handleEvents(receiveCancel: { isCancelled.update { $0 = true } })
        for await value in numbers.values where value == 3 {
            break
        }
        #expect(isCancelled.value)
    }

    @Test func cancellingTheTaskCancelsUpstream() async throws {
        let source = ManualSource()
        let (requests, onRequest) = AsyncStream.makeStream(of: Demand.self)
        let task = Task {
            try await source.handleEvents(receiveRequest: { onRequest.yield($0) }).values.reduce(0, +)
        }
        for await _ in requests { break }
        #expect(source.links.count == 1)
        task.cancel()
        #expect(try await task.value == 0)
        #expect(source.links.isEmpty)
    }

    @Test func aTaskThatIsCancelledAlreadyNeverSubscribes() async throws {
        let source = ManualSource()
        let task = Task {
            withUnsafeCurrentTask { $0?.cancel() }
            return try await source.values.reduce(0, +)
        }
        #expect(try await task.value == 0)
        #expect(source.subscriptionCount == 0)
    }
}
