/// Why the store could not be opened, read or written.
package struct StoreError: Error, Equatable, CustomStringConvertible {
    package let description: String

    package init(_ description: String) { self.description = description }

    static func damaged(_ path: String, _ cause: String) -> StoreError {
        StoreError(
            "the store \(path) is damaged (\(cause)). Restore it from a backup, or move its folder aside to start afresh"
        )
    }
}
