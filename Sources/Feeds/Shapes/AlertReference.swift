import Documents
import Timekeeping

/// An earlier message that a message of the Common Alerting Protocol updates or cancels.
struct AlertReference {
    let identifier: String
    let sent: Timestamp?

    /// Reads `sender,identifier,sent`, of which there may be several with white space between them.
    static func list(in text: JSON?) -> [AlertReference] {
        let entries = text?.string?.split(whereSeparator: \.isWhitespace) ?? []
        return entries.compactMap { entry in
            let parts = entry.split(separator: ",", omittingEmptySubsequences: false)
            guard parts.count == 3, !parts[1].isEmpty else { return nil }
            return AlertReference(identifier: String(parts[1]), sent: Timestamp(rfc3339: String(parts[2])))
        }
    }
}
