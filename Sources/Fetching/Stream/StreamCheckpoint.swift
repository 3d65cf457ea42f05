import Documents
import Engine
import Timekeeping

/// What a stream carries from one poll to the next. The names of its values are part of the store's format.
struct StreamCheckpoint {
    /// Empty if there is none.
    var lastEventID: String
    /// Set while the server wants a long wait before the next request.
    var notBefore: Timestamp?
}

extension StreamCheckpoint {
    init(_ stored: Checkpoint) {
        lastEventID = stored["last_event_id"]?.string ?? ""
        notBefore = Timestamp(stored: stored["not_before"])
    }

    var forEngine: Checkpoint {
        var stored = Checkpoint()
        stored["last_event_id"] = lastEventID.isEmpty ? nil : JSON(lastEventID)
        stored["not_before"] = notBefore?.stored
        return stored
    }
}
