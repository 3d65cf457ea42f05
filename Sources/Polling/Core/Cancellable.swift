import Platform
import Synchronization

/// Work that can be stopped.
public protocol Cancellable {
    /// Stops the work and frees what it holds. A second call does nothing.
    func cancel()
}

extension Cancellable {
    /// Keeps the work going for as long as the set holds it.
    public func store(in set: inout Set<AnyCancellable>) {
        set.insert(self as? AnyCancellable ?? AnyCancellable(self))
    }

    /// Keeps the work going for as long as the collection holds it.
    public func store(in collection: inout some RangeReplaceableCollection<AnyCancellable>) {
        collection.append(self as? AnyCancellable ?? AnyCancellable(self))
    }
}

extension Cancellation: Cancellable {}

/// A handle that cancels its work when told to, or when the last reference to it goes.
public final class AnyCancellable: Cancellable, Hashable {
    private var action: (() -> Void)?
    private let isCancelled = Atomic(false)

    /// Runs `cancel` once, on the thread that cancels or releases the handle.
    public init(_ cancel: @escaping () -> Void) {
        action = cancel
    }

    /// Takes charge of other work.
    public convenience init(_ work: some Cancellable) {
        self.init { work.cancel() }
    }

    deinit {
        cancel()
    }

    public func cancel() {
        if !isCancelled.exchange(true, ordering: .acquiringAndReleasing) { action.take()?() }
    }

    public static func == (left: AnyCancellable, right: AnyCancellable) -> Bool { left === right }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(ObjectIdentifier(self))
    }
}

// Unchecked: only the thread that sets `isCancelled` touches `action`.
extension AnyCancellable: @unchecked Sendable {}
