import Documents
import Timekeeping

package enum Schedule: Sendable {
    case every(Duration)
    indirect case cron(Cron)
    indirect case longPoll(LongPoll)
}

package struct LongPoll: Equatable, Sendable {
    package enum Cursor: Equatable, Sendable {
        case header(String)
        case path(JSONPath)
    }

    package var cursor: Cursor
    package var param: String
    package var add = 0
    /// How long the server may hold a request.
    package var wait = Duration.seconds(300)
    /// Whether each reply holds only what is new.
    package var delta = false
}

package struct Pages: Equatable, Sendable {
    package enum Next: Equatable, Sendable {
        /// The `Link` header's `rel=next`.
        case link
        /// A URL in the reply, or a token if there is a `param`.
        case path(JSONPath)
    }

    static let defaultMax = 100

    package var next: Next
    package var param: String?
    package var max = defaultMax
}

package enum Auth: Equatable, Sendable {
    case basic(user: String, password: Secret)
    case bearer(Secret)
    indirect case oauth(OAuthClient)
}

/// OAuth2 client credentials.
package struct OAuthClient: Hashable, Sendable {
    package let tokenURL: Secret
    package let clientID: Secret
    package let clientSecret: Secret
    package let scopes: [String]
}

/// A header field or a query parameter.
package struct NamedSecret: Equatable, Sendable {
    package let name: String
    package let value: Secret
}
