import HTTP

/// A value that must not be logged or stored. Printing it, in any way, shows a mask.
package struct Secret: Hashable, Sendable {
    package static let mask = "********"

    private let value: String
    /// Whether it came from a credential, a file or the environment.
    package let isReference: Bool
    /// Whether it has fields for the time of the request, which `FeedConfig` fills.
    package private(set) var isTemplate = false

    package init(_ value: String, isReference: Bool = false) {
        self.value = value
        self.isReference = isReference
    }

    init(template: String) {
        self.init(template)
        isTemplate = true
    }

    package func reveal() -> String { value }

    /// What may be shown of a URL: neither user info nor query values, and no path if it came by reference.
    package var printableURL: String {
        guard let address = WebAddress(value) else { return Self.mask }
        return isReference ? address.origin : address.redacted
    }
}

extension Secret: CustomStringConvertible, CustomDebugStringConvertible, CustomReflectable {
    package var description: String { Self.mask }
    package var debugDescription: String { Self.mask }
    package var customMirror: Mirror { Mirror(self, children: []) }
}

/// A header field or a query parameter.
package struct NamedSecret: Hashable, Sendable {
    package let name: String
    package let value: Secret
}

/// What to do about a secret or a certificate that cannot be read.
package enum SecretPolicy: Sendable {
    case required
    /// For checking a config as someone other than the daemon. The secret is left empty.
    case warnIfUnreadable
}
