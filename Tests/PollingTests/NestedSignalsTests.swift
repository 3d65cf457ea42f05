import Polling
import Testing

/// Publishers from tutorials often send again from inside a delivery, which the library's own never do.
struct NestedSignals {
    final class Button: Publisher {
        typealias Output = Int
        typealias Failure = Never

        private var subscriber: AnySubscriber<Int, Never>?

        func receive<S: Subscriber>(subscriber: S) where S.Input == Int, S.Failure == Never {
            self.subscriber = AnySubscriber(subscriber)
            subscriber.receive(subscription: Subscriptions.empty)
        }

        func press(_ value: Int) {
            _ = subscriber?.receive(value)
        }
    }

    @Test func anOperatorThatEndsEarlySendsNothingMore() {
        func values(through chain: (Button) -> AnyPublisher<Int, Never>) -> [Int] {
            let button = Button()
            let probe = chain(button).probe { probe, _ in
                if probe.count < 5 { button.press(probe.count) }
                return .none
            }
            button.press(0)
            #expect(probe.isFinished)
            return probe.values
        }
        #expect(values { $0.prefix(1) } == [0])
        #expect(values { $0.prefix(2) } == [0, 1])
        #expect(values { $0.prefix { $0 < 2 } } == [0, 1])
        #expect(values { $0.first() } == [0])
        #expect(values { $0.output(at: 0) } == [0])
        #expect(values { $0.output(in: 0...1) } == [0, 1])
        #expect(values { $0.contains(0).map { $0 ? 1 : 0 } } == [1])
    }

    @Test func theLastValueMayBeNil() {
        #expect([nil, 1].publisher.prefix(1).probe().values == [nil])
    }
}
