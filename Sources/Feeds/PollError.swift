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
    }

    /// The kinds that only the daemon's own sources give. Programs switch over every `Kind`, so that can gain no case.
    package enum LocalKind: String, Sendable {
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
    private var localKind: LocalKind?

    /// Creates a failure.
    public init(_ kind: Kind, _ message: String, status: Int? = nil) {
        self.kind = kind
        self.message = message
        self.status = status
    }

    /// Its `kind` is `network`, as for any source that cannot be reached.
    package init(local: LocalKind, _ message: String) {
        self.init(.network, message)
        localKind = local
    }

    /// The failure of a poll whose document could not be read or searched.
    public init(_ error: DocumentError) {
        self.init(error.kind == .limit ? .limit : .parse, error.message)
    }

    /// Reads what ``json`` wrote.
    public init?(json: JSON) {
        guard let name = json["kind"]?.string, let message = json["message"]?.string else { return nil }
        if let local = LocalKind(rawValue: name) {
            self.init(local: local, message)
        } else if let kind = Kind(rawValue: name) {
            self.init(kind, message, status: json["status"]?.int)
        } else {
            return nil
        }
    }

    /// The same failure in other words.
    package func reworded(_ message: String) -> PollError {
        var error = self
        error.message = message
        return error
    }

    /// The kind as users see it.
    package var kindName: String { localKind?.rawValue ?? kind.rawValue }

    /// The failure as snapshots and events carry it.
    public var json: JSON {
        JSON(object: ["kind": JSON(kindName), "message": JSON(message), "status": status.map { JSON($0) }])
    }

    /// Whether the service understood the request and said no, so that it would say the same again soon.
    package var wouldRecur: Bool {
        if let status, status >= 400 { return status < 500 }
        return kind == .provider
    }

    /// The kind and the message.
    public var description: String { "\(kindName): \(message)" }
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
