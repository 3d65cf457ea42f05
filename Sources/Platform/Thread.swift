import CLinux
import Glibc

/// Runs `body` on a new detached thread, whose stack has room for the most deeply nested document.
package func startThread(named name: String, _ body: @escaping @Sendable () -> Void) {
    final class Start {
        let run: () -> Void
        init(_ run: @escaping () -> Void) { self.run = run }
    }
    let start = Start {
        linux_name_thread(name)
        body()
    }
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, 8 << 20)
    pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
    var thread = pthread_t()
    let code = pthread_create(
        &thread, &attributes,
        { pointer in
            pointer.map { Unmanaged<Start>.fromOpaque($0).takeRetainedValue() }?.run()
            return nil
        }, Unmanaged.passRetained(start).toOpaque())
    precondition(code == 0, SystemError("cannot start the \(name) thread", code: code).description)
}

/// A value behind a mutex, with a condition to wait on. Unlike `Synchronization.Mutex`, Thread Sanitizer knows it.
// @unchecked Sendable: `value` is only reached with the mutex held.
package final class Monitor<Value>: @unchecked Sendable {
    private var value: Value
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    private let condition = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

    package init(_ value: Value) {
        self.value = value
        pthread_mutex_init(mutex, nil)
        pthread_cond_init(condition, nil)
    }

    deinit {
        pthread_cond_destroy(condition)
        pthread_mutex_destroy(mutex)
        condition.deallocate()
        mutex.deallocate()
    }

    package func withLock<Output, Failure>(_ body: (inout Value) throws(Failure) -> Output) throws(Failure) -> Output {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        return try body(&value)
    }

    /// Changes the value and wakes the threads that wait for it.
    package func update(_ body: (inout Value) -> Void) {
        withLock(body)
        pthread_cond_broadcast(condition)
    }

    /// Blocks until the value is ready, and then runs `body` with no other thread in between.
    package func wait<Output>(until isReady: (Value) -> Bool, then body: (inout Value) -> Output) -> Output {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        while !isReady(value) { pthread_cond_wait(condition, mutex) }
        return body(&value)
    }
}
