/// A message that was sent to a sink, or only made, at someone's request.
package struct SinkTrial: Sendable {
    package enum Refusal: Error {
        case noSuchSink(known: [String])
        case noSuchEvent
        case store(String)
    }

    package enum Subject: String, Sendable {
        case event
        case sample
        case digest
    }

    package var subject: Subject
    /// Set if the subject is a past event.
    package var eventID: Int64?
    /// False for an event that was asked for, but that the sink's filters leave out.
    package var isWanted = true
    /// What the receiver gets, with secrets masked.
    package var message = ""
    /// Nil unless it was sent.
    package var isTaken: Bool?
    package var answer: String?

    package init(subject: Subject, eventID: Int64? = nil) {
        self.subject = subject
        self.eventID = eventID
    }
}
