import Documents

/// Why a poll gave no data.
public struct PollError: Error, Equatable, Sendable, CustomStringConvertible {
    /// The class of a failure, which decides how soon the feed is tried again.
    public enum Kind: String, Sendable {
        /// No connection, or a body cut short.
        case network
        /// No whole reply in time.
        case timeout
        /// A certificate or handshake was refused.
        case tls
        /// A status other than 2xx.
        case http
        /// A body that is empty or malformed.
        case parse
        /// A well-formed body that is not what was asked for.
        case shape
        /// The service's own error body, whatever the status.
        case provider
        /// Something was too large, too deep or too many.
        case limit
        /// A feed's command could not be run, or ended with a status other than 0.
        case command
        /// A feed's file is missing or cannot be read.
        case file
    }

    /// The class of the failure.
    public var kind: Kind
    /// The cause, for a person.
    public var message: String
    /// The reply's HTTP status, where it says something about the failure.
    public var status: Int?

    /// Creates a failure.
    public init(_ kind: Kind, _ message: String, status: Int? = nil) {
        self.kind = kind
        self.message = message
        self.status = status
    }

    /// The failure of a poll whose document could not be read or searched.
    public init(_ error: DocumentError) {
        self.init(error.kind == .limit ? .limit : .parse, error.message)
    }

    /// Reads what ``json`` wrote.
    public init?(json: JSON) {
        guard let kind = json["kind"]?.string.flatMap(Kind.init), let message = json["message"]?.string else {
            return nil
        }
        self.init(kind, message, status: json["status"]?.int)
    }

    /// The failure as snapshots and events carry it.
    public var json: JSON {
        JSON(object: ["kind": JSON(kind.rawValue), "message": JSON(message), "status": status.map { JSON($0) }])
    }

    /// Whether the service understood the request and said no, so that it would say the same again soon.
    package var wouldRecur: Bool {
        if let status, status >= 400 { return status < 500 }
        return kind == .provider
    }

    /// The kind and the message.
    public var description: String { "\(kind.rawValue): \(message)" }
}

/// Runs work on a document, and gives its failure as a poll's.
func failingPoll<Value>(_ work: @autoclosure () throws -> Value) throws(PollError) -> Value {
    do {
        return try work()
    } catch let error as DocumentError {
        throw PollError(error)
    } catch {
        throw PollError(.parse, "\(error)")
    }
}
