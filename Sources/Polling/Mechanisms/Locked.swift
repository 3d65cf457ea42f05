import Glibc

/// State behind a mutex.
///
/// This is a pthread mutex rather than `Synchronization.Mutex` so that Thread Sanitizer sees it, and so that it can
/// guard values and closures that are not `Sendable`.
@usableFromInline
struct Locked<State>: ~Copyable {
    @usableFromInline let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    @usableFromInline let state = UnsafeMutablePointer<State>.allocate(capacity: 1)

    @usableFromInline
    init(_ initial: State) {
        pthread_mutex_init(mutex, nil)
        state.initialize(to: initial)
    }

    deinit {
        state.deinitialize(count: 1).deallocate()
        pthread_mutex_destroy(mutex)
        mutex.deallocate()
    }

    /// `body` must not call a user's code. Return what it displaces, so that no `deinit` runs under the lock either.
    @inlinable @inline(__always)
    func withLock<Result>(_ body: (inout State) -> Result) -> Result {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        return body(&state.pointee)
    }
}

// Unchecked: the mutex orders every access to the state.
extension Locked: @unchecked Sendable {}

/// Carries a value to another thread.
///
/// Unchecked: as in Combine, a chain's values and closures need not be `Sendable`. They are handed over, and a chain
/// uses them from one thread at a time.
struct Handover<Value>: @unchecked Sendable {
    let value: Value
}
