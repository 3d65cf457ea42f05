/// The items that have left a list and would not be new if they returned. Each comparison of the list opens its own.
protocol Window: AnyObject {
    /// Those that had left under this identity before this comparison, the earliest first.
    func departures(of identity: String) -> [(position: Int, departure: Departure)]

    /// Takes back one of those that `departures(of:)` gave, and gives its story.
    func readmit(_ identity: String, at position: Int) -> Story?

    /// Whether an item had left. If so, it is back.
    func readmit(_ identity: String) -> Bool

    func dismiss(_ identity: String, story: Story?)

    /// Leaves in the list's next note what the next comparison needs.
    func write(to note: Note)
}

/// An item that left a window.
struct Departure {
    /// How many a window remembers. Those that left first are forgotten first.
    static let mostRemembered = 100_000

    /// In milliseconds since 1970.
    let time: Int
    /// What a news item was when it left. Nil for any other item, and in memory of the first format.
    var story: Story?
}
