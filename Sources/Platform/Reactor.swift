import CLinux
import Glibc
import Synchronization

/// What a descriptor is ready for. An error or a hang-up counts as both.
package struct Readiness: OptionSet, Sendable {
    package let rawValue: UInt32
    package init(rawValue: UInt32) { self.rawValue = rawValue }

    package static let readable = Readiness(rawValue: EPOLLIN.rawValue)
    package static let writable = Readiness(rawValue: EPOLLOUT.rawValue)
}

/// One thread's event loop: descriptors, alarms on `CLOCK_BOOTTIME`, and work posted from any thread.
// @unchecked Sendable: `pending` is locked, and the other mutable state belongs to the thread in `run()`.
package final class Reactor: @unchecked Sendable {
    private struct Pending {
        var work: [() -> Void] = []
        var alarms = TimerQueue()
        var isSleeping = false
        var isStopped = false
    }

    private let epoll: Int32
    private let timer: Int32
    private let doorbell: Int32
    private let pending = Monitor(Pending())
    private let thread = Atomic<pthread_t>(0)
    private var handlers: [Int32: (Readiness) -> Void] = [:]
    /// Removed from epoll only before the next wait, since a busy connection is watched again by then.
    private var unwatched: Set<Int32> = []
    private var timerDeadline: Int64?

    package init() throws(SystemError) {
        let action = "cannot create an event loop"
        epoll = try systemCall(action) { epoll_create1(Int32(EPOLL_CLOEXEC)) }
        timer = try systemCall(action) { timerfd_create(CLOCK_BOOTTIME, Int32(TFD_CLOEXEC | TFD_NONBLOCK)) }
        doorbell = try systemCall(action) { eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)) }
        // Edge-triggered, so neither ever has to be read.
        for descriptor in [timer, doorbell] {
            control(EPOLL_CTL_ADD, descriptor, events: EPOLLIN.rawValue | EPOLLET.rawValue)
        }
    }

    deinit {
        for descriptor in [epoll, timer, doorbell] { close(descriptor) }
    }

    /// Nanoseconds since boot, time spent suspended included.
    package static var now: Int64 {
        var time = timespec()
        clock_gettime(CLOCK_BOOTTIME, &time)
        return Int64(time.tv_sec) * 1_000_000_000 + Int64(time.tv_nsec)
    }

    package var isCurrent: Bool { thread.load(ordering: .relaxed) == pthread_self() }

    // MARK: From any thread

    package func post(_ work: @escaping @Sendable () -> Void) { wake { $0.work.append(work) } }

    package func arm(_ alarm: Alarm) { wake { $0.alarms.insert(alarm) } }

    package func disarm(_ alarm: Alarm) { pending.withLock { $0.alarms.remove(alarm) } }

    package func stop() { wake { $0.isStopped = true } }

    private func wake(after change: (inout Pending) -> Void) {
        let wasSleeping = pending.withLock { pending in
            change(&pending)
            defer { pending.isSleeping = false }
            return pending.isSleeping
        }
        if wasSleeping { eventfd_write(doorbell, 1) }
    }

    // MARK: From the loop's thread

    /// Calls `handler` whenever the descriptor is ready, in place of any earlier handler.
    package func watch(_ descriptor: Int32, for readiness: Readiness, _ handler: @escaping (Readiness) -> Void) {
        let isKnown = handlers.updateValue(handler, forKey: descriptor) != nil || unwatched.remove(descriptor) != nil
        if !isKnown || !control(EPOLL_CTL_MOD, descriptor, events: readiness.rawValue) {
            control(EPOLL_CTL_ADD, descriptor, events: readiness.rawValue)
        }
    }

    package func unwatch(_ descriptor: Int32) {
        if handlers.removeValue(forKey: descriptor) != nil { unwatched.insert(descriptor) }
    }

    /// Like `post`, for work that stays on this thread.
    package func runSoon(_ work: @escaping () -> Void) { pending.withLock { $0.work.append(work) } }

    /// Returns a function that another thread may call, once, to have `action` run on the loop.
    package func callback<Value: Sendable>(_ action: @escaping (Value) -> Void) -> @Sendable (Value) -> Void {
        let held = HeldAction(action)
        return { [self] value in
            post { held.action.take()?(value) }
        }
    }

    /// Runs the loop on this thread until `stop()`.
    package func run() {
        thread.store(pthread_self(), ordering: .relaxed)
        defer { thread.store(0, ordering: .relaxed) }
        blockBrokenPipeSignal()
        var events = [epoll_event](repeating: epoll_event(), count: 256)
        while true {
            runDueAlarms()
            runPostedWork()
            while let descriptor = unwatched.popFirst() { control(EPOLL_CTL_DEL, descriptor, events: 0) }
            let now = Self.now
            let (isStopped, maySleep, deadline) = pending.withLock { pending in
                let deadline = pending.alarms.nextDeadline
                let isAlarmDue = deadline.map { $0 <= now } ?? false
                pending.isSleeping = pending.work.isEmpty && !isAlarmDue
                defer { pending.isStopped = false }
                return (pending.isStopped, pending.isSleeping, deadline)
            }
            if isStopped { return }
            if maySleep { setTimer(to: deadline) }
            let count = epoll_wait(epoll, &events, Int32(events.count), maySleep ? -1 : 0)
            pending.withLock { $0.isSleeping = false }
            for event in events.prefix(max(Int(count), 0)) {
                let isBroken = event.events & (EPOLLERR.rawValue | EPOLLHUP.rawValue) != 0
                handlers[event.data.fd]?(
                    Readiness(rawValue: isBroken ? EPOLLIN.rawValue | EPOLLOUT.rawValue : event.events))
            }
        }
    }

    /// Runs a bounded number, so that a flood of alarms cannot starve the descriptors.
    private func runDueAlarms() {
        let now = Self.now
        for _ in 0..<256 {
            guard let alarm = pending.withLock({ $0.alarms.popDue(at: now) }) else { return }
            alarm.action()
        }
    }

    private func runPostedWork() {
        let batch = pending.withLock { pending in
            defer { pending.work = [] }
            return pending.work
        }
        for work in batch { work() }
    }

    private func setTimer(to deadline: Int64?) {
        guard deadline != timerDeadline else { return }
        timerDeadline = deadline
        let (seconds, nanoseconds) = (deadline ?? 0).quotientAndRemainder(dividingBy: 1_000_000_000)
        var setting = itimerspec()
        setting.it_value = timespec(tv_sec: Int(seconds), tv_nsec: Int(nanoseconds))
        timerfd_settime(timer, Int32(TFD_TIMER_ABSTIME), &setting, nil)
    }

    @discardableResult
    private func control(_ operation: Int32, _ descriptor: Int32, events: UInt32) -> Bool {
        var event = epoll_event(events: events, data: epoll_data_t(fd: descriptor))
        return epoll_ctl(epoll, operation, descriptor, &event) == 0
    }

    /// TLS libraries write to sockets without `MSG_NOSIGNAL`.
    private func blockBrokenPipeSignal() {
        var signals = sigset_t()
        sigemptyset(&signals)
        sigaddset(&signals, SIGPIPE)
        pthread_sigmask(SIG_BLOCK, &signals, nil)
    }
}

// @unchecked Sendable: other threads only carry it. The action is set, run and released on the loop's thread.
private final class HeldAction<Value>: @unchecked Sendable {
    var action: ((Value) -> Void)?

    init(_ action: @escaping (Value) -> Void) { self.action = action }
}
