/// Why the store could not be opened, read or written.
package struct StoreError: Error, Equatable, CustomStringConvertible {
    package enum Kind: Sendable {
        case diskFull
        /// The store is no longer where the next start would look for it.
        case gone
        /// A shared store cannot be reached just now.
        case away
        /// This daemon may write no more to a shared store, and its last write may or may not have been stored.
        case deposed
        case other
    }

    package let description: String
    package let kind: Kind

    package init(_ description: String, kind: Kind = .other) {
        self.description = description
        self.kind = kind
    }

    static func damaged(_ path: String, _ cause: String) -> StoreError {
        StoreError(
            "the store \(path) is damaged (\(cause)). Restore it from a backup, or move its folder aside to start afresh"
        )
    }
}
