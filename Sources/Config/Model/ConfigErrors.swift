import Documents

/// Every mistake in the config files, in the order of the files.
package struct ConfigErrors: Error, CustomStringConvertible {
    package let mistakes: [Mistake]

    package var description: String { mistakes.map(\.description).joined(separator: "\n") }
}

package struct Mistake: Equatable, Sendable, CustomStringConvertible {
    package let file: String
    /// Nil when the file could not be read at all.
    package let position: Position?
    package let cause: String

    package var description: String {
        "\(file)\(position.map { ":\($0.line):\($0.column)" } ?? ""): \(cause)".printable
    }
}

/// A place in a file. Both count from 1, and columns count code points.
package struct Position: Comparable, Sendable {
    package var line = 1
    package var column = 1

    package static func < (left: Position, right: Position) -> Bool {
        (left.line, left.column) < (right.line, right.column)
    }
}
