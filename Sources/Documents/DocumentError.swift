/// Why a document could not be read or queried.
public struct DocumentError: Error, Equatable, CustomStringConvertible {
    /// The sort of failure.
    public enum Kind: Sendable {
        /// It is not well-formed.
        case malformed
        /// It would take more memory or time than a document is allowed.
        case limit
    }

    /// The sort of failure.
    public let kind: Kind
    /// The cause, in one printable line.
    public let message: String

    package init(_ kind: Kind, _ message: String) {
        self.kind = kind
        self.message = message
    }

    /// The message.
    public var description: String { message }

    static let empty = DocumentError(.malformed, "the document is empty")
    static let notUTF8 = DocumentError(.malformed, "the document is not valid UTF-8")

    static func tooDeep(limit: Int) -> DocumentError {
        DocumentError(.limit, "the document is nested more than \(limit) levels deep")
    }
}

/// What any document must keep within.
enum Limits {
    static let depth = 256
    static let digits = 1_000
    static let exponent = 10_000
}
