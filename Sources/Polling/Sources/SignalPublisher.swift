import Glibc
import Platform
import Synchronization

/// Publishes Unix signals by number, on ``EventLoop/shared``, whichever thread the kernel gives them to.
///
/// A signal is caught from its first subscription until its last is cancelled, and then does what it did before.
/// Repeats of a signal that come with no demand become one. Those that cannot be caught, like `SIGKILL`, never come.
public struct SignalPublisher: Publisher, Sendable {
    public typealias Output = Int32
    public typealias Failure = Never

    private let signals: Set<Int32>

    /// Publishes these signals, such as `SIGTERM` and `SIGHUP`.
    public init(_ signals: Int32...) {
        self.signals = Set(signals)
    }

    public func receive<S: Subscriber>(subscriber: S) where S.Input == Int32, S.Failure == Never {
        let outlet = Outlet(to: AnySubscriber(subscriber))
        for signal in signals {
            SignalCatcher.shared.add(outlet, for: signal)
            outlet.own(AnyCancellable { SignalCatcher.shared.remove(outlet, for: signal) })
        }
    }
}

/// Carries signals out of their handler, where next to nothing is allowed, through a socket pair to the event loop.
private final class SignalCatcher: Sendable {
    private struct Caught {
        var previous = sigaction()
        var outlets: [Outlet<Int32, Never>] = []
    }

    static let shared = SignalCatcher()
    private static let writingEnd = Atomic<Int32>(-1)

    private let caught = Locked<[Int32: Caught]>([:])

    func add(_ outlet: Outlet<Int32, Never>, for signal: Int32) {
        caught.withLock { caught in
            if caught[signal] == nil {
                var entry = Caught()
                var action = Self.catchingAction
                guard openChannel(), sigaction(signal, &action, &entry.previous) == 0 else { return }
                caught[signal] = entry
            }
            caught[signal]?.outlets.append(outlet)
        }
    }

    func remove(_ outlet: Outlet<Int32, Never>, for signal: Int32) {
        caught.withLock { caught in
            caught[signal]?.outlets.removeAll { $0 === outlet }
            guard var entry = caught[signal], entry.outlets.isEmpty else { return }
            sigaction(signal, &entry.previous, nil)
            caught[signal] = nil
        }
    }

    private static var catchingAction: sigaction {
        var action = sigaction()
        action.sa_flags = SA_RESTART
        action.__sigaction_handler.sa_handler = { signal in
            let interruptedErrno = errno
            var byte = UInt8(truncatingIfNeeded: signal)
            _ = write(SignalCatcher.writingEnd.load(ordering: .relaxed), &byte, 1)
            errno = interruptedErrno
        }
        return action
    }

    /// Opens it on first use. A pipe would do, but Swift's Glibc module lacks `pipe2`.
    private func openChannel() -> Bool {
        guard Self.writingEnd.load(ordering: .relaxed) < 0 else { return true }
        var ends: [Int32] = [-1, -1]
        let type = SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue
        guard socketpair(AF_UNIX, Int32(type), 0, &ends) == 0 else { return false }
        Self.writingEnd.store(ends[1], ordering: .relaxed)
        let (reactor, readingEnd) = (EventLoop.shared.reactor, ends[0])
        reactor.post { reactor.watch(readingEnd, for: .readable) { _ in self.publishSignals(from: readingEnd) } }
        return true
    }

    private func publishSignals(from descriptor: Int32) {
        var byte: UInt8 = 0
        while read(descriptor, &byte, 1) == 1 {
            let signal = Int32(byte)
            for outlet in caught.withLock({ $0[signal]?.outlets ?? [] }) {
                outlet.update { if $0.hasRoom || !$0.queue.contains(signal) { $0.send(signal) } }
            }
        }
    }
}
