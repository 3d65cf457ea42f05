import Synchronization

/// A property whose changes can be subscribed to, as `$name`.
///
/// A subscriber gets the present value, and then each one that is assigned, equal or not. As in Combine it fires
/// *before* the property changes: inside a subscriber, use the value passed in, since the property still has the old.
@propertyWrapper
public struct Published<Value> {
    @usableFromInline
    final class Storage {
        @usableFromInline let subject: CurrentValueSubject<Value, Never>
        @usableFromInline let stored: Locked<Value>
        /// The `objectWillChange` of the object that has this property, once that has been asked for.
        @usableFromInline let objectWillChange = AtomicLazyReference<ObservableObjectPublisher>()
        /// The calls of `assign(to:)` whose publishers have not finished.
        let assignments = Locked<[ObjectIdentifier: AnyCancellable]>([:])

        init(_ value: Value) {
            subject = CurrentValueSubject(value)
            stored = Locked(value)
        }

        @inlinable
        func set(_ value: Value) {
            objectWillChange.load()?.send()
            subject.send(value)
            // The subject's newest rather than `value`, which a subscriber or another thread may have superseded.
            _ = stored.withLock { exchange(&$0, with: subject.value) }
        }
    }

    /// The values of a published property. It never completes.
    public struct Publisher: Polling.Publisher {
        public typealias Output = Value
        public typealias Failure = Never

        @usableFromInline let storage: Storage

        @inlinable
        public func receive<S: Subscriber>(subscriber: S) where S.Input == Value, S.Failure == Never {
            storage.subject.receive(subscriber: subscriber)
        }
    }

    @usableFromInline let storage: Storage

    /// A property that starts as `wrappedValue`.
    public init(wrappedValue: Value) {
        storage = Storage(wrappedValue)
    }

    /// A property that starts as `initialValue`.
    public init(initialValue: Value) {
        self.init(wrappedValue: initialValue)
    }

    /// The property's value.
    @inlinable public var wrappedValue: Value {
        get { storage.stored.withLock { $0 } }
        nonmutating set { storage.set(newValue) }
    }

    /// The publisher, `$name`. Its setter does nothing, and exists so that `assign(to: &$name)` compiles.
    public var projectedValue: Publisher {
        get { Publisher(storage: storage) }
        nonmutating set {}
    }
}

// Unchecked: all of the storage's state is behind locks.
extension Published.Storage: @unchecked Sendable where Value: Sendable {}
extension Published.Publisher: Sendable where Value: Sendable {}

extension Published: ObservedProperty {
    func announceChanges(through publisher: ObservableObjectPublisher) {
        _ = storage.objectWillChange.storeIfNil(publisher)
    }
}

extension Publisher where Failure == Never {
    /// Assigns each value to a published property, for as long as that property exists.
    public func assign(to published: inout Published<Output>.Publisher) {
        let storage = published.storage
        let inlet = Inlet(demand: .unlimited)
        let key = ObjectIdentifier(inlet)
        storage.assignments.withLock { $0[key] = AnyCancellable(inlet) }
        inlet.connect(to: self) { [weak storage] value in
            storage?.set(value)
        } onCompletion: { [weak storage] _ in
            _ = storage?.assignments.withLock { $0.removeValue(forKey: key) }
        }
    }
}
