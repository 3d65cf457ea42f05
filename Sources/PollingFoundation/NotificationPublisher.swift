import Foundation
import Polling

extension NotificationCenter {
    /// The notifications of a name, from `object` or else from anyone.
    public func publisher(for name: Notification.Name, object: AnyObject? = nil) -> Publisher {
        Publisher(center: self, name: name, object: object)
    }

    /// Sends notifications on the thread that posts them. A subscriber with no demand misses them. It never completes.
    public struct Publisher: Polling.Publisher {
        public typealias Output = Notification
        public typealias Failure = Never

        /// Where they are posted.
        public let center: NotificationCenter
        /// Their name.
        public let name: Notification.Name
        /// Their sender, or nil for any.
        public let object: AnyObject?

        /// The notifications of `name` in `center`.
        public init(center: NotificationCenter, name: Notification.Name, object: AnyObject? = nil) {
            self.center = center
            self.name = name
            self.object = object
        }

        public func receive<S: Subscriber>(subscriber: S) where S.Input == Notification, S.Failure == Never {
            // A subject is safe from any thread, and a notification stays on the one that posted it.
            nonisolated(unsafe) let subject = PassthroughSubject<Notification, Never>()
            // Senders are compared here, by identity, so that they need not be `NSObject`s.
            let sender = object.map(ObjectIdentifier.init)
            let observer = center.addObserver(forName: name, object: nil, queue: nil) { notification in
                let source = notification.object.map { ObjectIdentifier($0 as AnyObject) }
                if sender == nil || sender == source { subject.send(notification) }
            }
            // It holds the sender, so that no other object can come to have its address.
            let observation = AnyCancellable { [self] in center.removeObserver(observer) }
            subject.handleEvents(receiveCancel: { observation.cancel() }).receive(subscriber: subscriber)
        }
    }
}

// Unchecked: only the identity of `object` is used.
extension NotificationCenter.Publisher: @unchecked Sendable {}
