/// An object that tells when it is about to change.
///
/// Unless it declares an `objectWillChange` of its own, it gets one that fires before each of its ``Published``
/// properties is assigned, those of its superclasses included.
///
/// That one finds the properties with a `Mirror`, which reads them all. So an object needs its own if it has an
/// `unowned` reference that may be dead by then, or a `customMirror` that leaves out the wrappers, such as `_name`.
public protocol ObservableObject: AnyObject {
    /// The type of ``objectWillChange``.
    associatedtype ObjectWillChangePublisher: Publisher = ObservableObjectPublisher
    where ObjectWillChangePublisher.Failure == Never

    /// Sends a value before the object changes.
    var objectWillChange: ObjectWillChangePublisher { get }
}

extension ObservableObject where ObjectWillChangePublisher == ObservableObjectPublisher {
    /// Sends a value before any published property is assigned, and whenever it is told to.
    public var objectWillChange: ObservableObjectPublisher {
        let (publisher, isNew) = Observed.publisher(of: self)
        guard isNew else { return publisher }
        for mirror in sequence(first: Mirror(reflecting: self), next: \.superclassMirror) {
            for child in mirror.children { (child.value as? any ObservedProperty)?.announceChanges(through: publisher) }
        }
        return publisher
    }
}

/// The usual `objectWillChange`.
public final class ObservableObjectPublisher: Publisher, Sendable {
    public typealias Output = Void
    public typealias Failure = Never

    private let subject = PassthroughSubject<Void, Never>()

    /// A publisher with no subscribers.
    public init() {}

    /// Tells the subscribers that the object is about to change.
    public func send() {
        subject.send()
    }

    public func receive<S: Subscriber>(subscriber: S) where S.Input == Void, S.Failure == Never {
        subject.receive(subscriber: subscriber)
    }
}

/// A ``Published`` of any type.
protocol ObservedProperty {
    func announceChanges(through publisher: ObservableObjectPublisher)
}

/// The publisher of each object that has been asked for one, since a protocol cannot add storage to a class.
private struct Observed {
    private struct Entry {
        weak var object: AnyObject?
        let publisher = ObservableObjectPublisher()
    }

    private static let shared = Locked(Observed())

    private var entries: [ObjectIdentifier: Entry] = [:]
    private var countAtLastSweep = 0

    static func publisher(of object: AnyObject) -> (ObservableObjectPublisher, isNew: Bool) {
        let key = ObjectIdentifier(object)
        let (publisher, isNew, _) = shared.withLock { table -> (ObservableObjectPublisher, Bool, [Any]) in
            // An entry whose object has gone was for an earlier one at the same address.
            if let entry = table.entries[key], entry.object != nil { return (entry.publisher, false, []) }
            var dropped = table.sweep()
            let entry = Entry(object: object)
            if let earlier = table.entries.updateValue(entry, forKey: key) { dropped.append(earlier) }
            return (entry.publisher, true, dropped)
        }
        return (publisher, isNew)
    }

    /// Drops the entries of objects that have gone, each time the table has doubled. Returns all that there were,
    /// with the objects that it looked at, so that nothing is released under the lock.
    private mutating func sweep() -> [Any] {
        guard entries.count > countAtLastSweep * 2 else { return [] }
        let living = entries.compactMapValues(\.object)
        let before = entries
        entries = entries.filter { living[$0.key] != nil }
        countAtLastSweep = entries.count
        return [before, living]
    }
}
