import Synchronization

/// State behind a mutex, stored inline. Unlike a bare `Mutex`, it can guard values that are not `Sendable`.
@usableFromInline
struct Locked<State>: ~Copyable, Sendable {
    @usableFromInline let mutex: Mutex<Handover<State>>
    /// Repeats the mutex's ordering where Thread Sanitizer can see it, since a contended mutex changes hands in the
    /// kernel. It costs a plain load and a plain store.
    @usableFromInline let witness = Atomic(false)

    @inlinable
    init(_ initial: State) {
        mutex = Mutex(Handover(value: initial))
    }

    /// `body` must not call a user's code. Return what it displaces, so that no `deinit` runs under the lock either.
    @inlinable @inline(__always)
    func withLock<Result>(_ body: (inout State) -> Result) -> Result {
        mutex.withLock { state in
            _ = witness.load(ordering: .acquiring)
            defer { witness.store(true, ordering: .releasing) }
            return Handover(value: body(&state.value))
        }.value
    }
}

/// Carries a value to another thread.
///
/// Unchecked: as in Combine, a chain's values need not be `Sendable`. They are handed over, and a chain uses them from
/// one thread at a time.
@usableFromInline
struct Handover<Value>: @unchecked Sendable {
    @usableFromInline var value: Value

    @inlinable
    init(value: Value) {
        self.value = value
    }
}
