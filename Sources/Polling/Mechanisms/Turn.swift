import Glibc

/// One thread's unbroken run of deliveries to a subscriber.
///
/// Other threads leave their values for that thread and go on. Once they have left it a fair share, they wait for its
/// turn to end instead, or else it might never get away.
@usableFromInline
struct Turn {
    /// Tells this turn from later ones.
    @usableFromInline var number: UInt16 = 0
    /// Goes up with each delivery, which shows those who wait that the subscriber is getting on.
    @usableFromInline var deliveries: UInt16 = 0
    /// How many values other threads have left.
    @usableFromInline var leftValues: UInt8 = 0
    /// How many they may leave without waiting. It is small because nothing tells how long each will take to deliver.
    @usableFromInline var allowance: UInt8 = 1
    /// Whether a wait has run out during this delivery, so that another would be in vain.
    @usableFromInline var isStuck = false
    @usableFromInline var thread: UInt = 0

    @inlinable
    init() {}

    @inlinable var isCrowded: Bool { leftValues > allowance }

    @usableFromInline static var currentThread: UInt { pthread_self() }

    @inlinable
    mutating func beginDelivery() {
        thread = Self.currentThread
        deliveries &+= 1
        isStuck = false
    }

    @inlinable
    mutating func noteValue() {
        if !isCrowded, thread != Self.currentThread { leftValues += 1 }
    }

    @inlinable
    mutating func end() {
        number &+= 1
        leftValues = 0
    }
}

extension Turn {
    /// A subscriber that takes longer over one value may be waiting for the very thread that waits for it.
    private static let patience = Duration.seconds(1)
    /// A subscriber that feeds itself can make a turn endless.
    private static let mostDeliveriesAwaited: UInt16 = 1000
    /// The thread that each waiting thread waits for.
    private static let awaited = Locked<[UInt: UInt]>([:])

    /// Notes that a wait has run out. This subscriber may wait for its senders again, so they get more room.
    mutating func noteStuck() {
        isStuck = true
        allowance = 8
    }

    /// Blocks until this turn is over. `look` gives the turn as it is now, or nil if the subscription has ended.
    ///
    /// - Returns: False if the subscriber seems to be stuck.
    func waitForEnd(look: () -> Turn?) -> Bool {
        guard isCrowded, !isStuck, registerWait() else { return true }
        defer { Self.awaited.withLock { $0[Self.currentThread] = nil } }
        var lastSeen = deliveries
        var deadline = ContinuousClock.now + Self.patience
        var nap: UInt32 = 10
        while let turn = look(), turn.number == number, turn.deliveries &- deliveries < Self.mostDeliveriesAwaited {
            if turn.deliveries != lastSeen {
                lastSeen = turn.deliveries
                deadline = .now + Self.patience
            }
            guard ContinuousClock.now < deadline else { return false }
            // Napping keeps a condition variable out of every subscription, for the sake of so rare a wait.
            usleep(nap)
            nap = min(nap * 2, 1000)
        }
        return true
    }

    /// Refuses a wait that would lead round to this thread itself.
    private func registerWait() -> Bool {
        Self.awaited.withLock { awaited in
            guard !sequence(first: thread, next: { [awaited] in awaited[$0] }).contains(Self.currentThread) else {
                return false
            }
            awaited[Self.currentThread] = thread
            return true
        }
    }
}
