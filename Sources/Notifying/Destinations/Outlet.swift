import Engine
import Polling
import Store

/// A destination that takes letters, one try at a time.
protocol Outlet: AnyObject {
    var type: String { get }
    /// A trouble that holds up no event, while it lasts.
    var warning: String? { get }
    /// `attempt` counts from 1. `done` is not called if the result is cancelled.
    func send(_ letter: Letter, attempt: Int, done: @escaping (Answer) -> Void) -> (any Cancellable)?
    /// What the receiver would get, made fit to read and with no secret in it.
    func preview(of letter: Letter) -> String
}

extension Outlet {
    var warning: String? { nil }
}

/// How one try has ended.
struct Answer {
    let delivery: Delivery
    /// How long the receiver asks to be left alone before the next letter.
    var pause = Duration.zero
    /// What the receiver said on taking the letter. It is worked out only for those who ask.
    var receipt: () -> String = { "no error" }
}

/// Hands an outlet each event as it is, for a sink that neither words nor gathers them.
final class EventRelay: Destination {
    let batchSize = 1
    private let outlet: any Outlet

    init(to outlet: any Outlet) { self.outlet = outlet }

    var type: String { outlet.type }

    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)? {
        guard let event = events.first else { return nil }
        return outlet.send(Letter(event), attempt: attempt) { done($0.delivery) }
    }

    func close() {}
}
