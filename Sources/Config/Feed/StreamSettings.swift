/// How a feed reads a stream of server-sent events.
package struct StreamSettings: Equatable, Sendable {
    /// A stream that sends nothing for this long, not even a comment, may be dead, and is opened again.
    package static let longestSilence = Duration.seconds(300)
    /// Lower than for other feeds, since a message waits in memory until its end has come.
    static let defaultMaxBody = 4 << 20

    /// The types of message to read. Empty reads all.
    package var types: [String] = []
    /// Whether each message is news of its own, and not the next version of the data.
    package var delta = false
}

extension Table {
    /// For the keys that depend on it, which may be read before it is.
    var asksForStream: Bool { self["stream"]?.value.text.trimmed.lowercased() == "true" }
}
