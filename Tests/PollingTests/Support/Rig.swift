import Foundation
import Polling

/// The world around a publisher under test: its upstreams, its clock, and whatever else makes it send.
// @unchecked Sendable: the arrays are filled before any other thread sees the rig.
final class Rig: @unchecked Sendable {
    let clock = VirtualScheduler()
    let upstream = ManualSource()
    /// A signal that is ignored by default, and that no suite running alongside raises.
    let signal: Int32
    var stimuli: [() -> Void] = []
    var endings: [(Subscribers.Completion<Fault>) -> Void] = []
    private let isSynchronous: Bool

    /// A synchronous rig's upstreams answer each request from inside it.
    init(isSynchronous: Bool = false, signal: Int32 = SIGWINCH) {
        self.isSynchronous = isSynchronous
        self.signal = signal
    }

    /// Each subscription to this is an endless upstream of its own.
    var source: AnyPublisher<Int, Fault> {
        isSynchronous ? AnyPublisher(Publishers.Sequence(sequence: 0...)) : AnyPublisher(upstream)
    }

    /// The same, for operators that demand everything and so would never return from a synchronous upstream.
    var pacedSource: ManualSource { upstream }

    func driving<S: Subject<Int, Fault>>(_ subject: S) -> S {
        stimuli.append { subject.send(1) }
        endings.append { subject.send(completion: $0) }
        return subject
    }

    func emit() {
        for link in upstream.links { link.emit() }
        for stimulus in stimuli { stimulus() }
    }

    func run(steps: Int) {
        for _ in 0..<steps {
            emit()
            clock.advance(by: .seconds(1))
        }
    }

    /// Ends the upstreams, and those that take their place.
    func end(_ completion: Subscribers.Completion<Fault>) {
        for ending in endings { ending(completion) }
        for _ in 0..<8 {
            upstream.end(completion)
            clock.advance(by: .seconds(1))
        }
    }

    var isIdle: Bool { upstream.links.isEmpty && clock.pendingCount == 0 }
}
