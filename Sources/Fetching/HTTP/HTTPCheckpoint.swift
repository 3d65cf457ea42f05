import Documents
import Engine
import Feeds
import HTTP

/// What an HTTP feed carries from one poll to the next. The names of its values are part of the store's format.
struct HTTPCheckpoint: Equatable, Sendable {
    var validators = Validators()
    var cursor: String?
    /// If the server is another pollerd, the id of the store that the cursor counts in.
    var followedStore: String?
    /// Set from when the server refuses the cursor until a reply has been read without it.
    var hasGap = false
    /// Those found for the feed's `place`.
    var coordinates: Coordinates?

    init(_ stored: Checkpoint) {
        validators.etag = stored["etag"]?.string
        validators.lastModified = stored["last_modified"]?.string
        validators.resource = stored["resource"]?.int.map(ResourceMark.init)
        cursor = stored["cursor"]?.string
        followedStore = stored["followed_store"]?.string
        hasGap = stored["gap"] != nil
        if let place = stored["place"], let latitude = place[0]?.number, let longitude = place[1]?.number {
            coordinates = Coordinates(latitude: latitude, longitude: longitude)
        }
    }

    mutating func forgetPosition() {
        cursor = nil
        followedStore = nil
        hasGap = false
    }

    var forEngine: Checkpoint {
        var stored = Checkpoint()
        stored["etag"] = validators.etag.map { JSON($0) }
        stored["last_modified"] = validators.lastModified.map { JSON($0) }
        stored["resource"] = validators.resource.map { JSON($0.value) }
        stored["cursor"] = cursor.map { JSON($0) }
        stored["followed_store"] = followedStore.map { JSON($0) }
        stored["gap"] = hasGap ? true : nil
        stored["place"] = coordinates.map { JSON(array: [JSON($0.latitude), JSON($0.longitude)]) }
        return stored
    }
}
