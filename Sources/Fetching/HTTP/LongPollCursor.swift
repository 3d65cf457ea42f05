import Documents
import Polling

/// How a reply moves a feed's cursor: the library's position, with `add` and the rules for a counting index.
extension CursorPosition {
    /// Takes the position that the reply's body holds.
    mutating func move(toMatch match: JSON?, adding step: Int) {
        guard let text = match?.plainText else { return }
        // An opaque cursor goes back as it came, even one that looks like a number.
        guard step != 0, let number = Number(text) else { return move(to: text) }
        move(to: (number + Number(step)).description)
    }

    /// Takes the position in a header, which is an index if it is a plain number.
    mutating func move(toHeader header: String?, adding step: Int) {
        guard let header, let index = Number(header), index.description == header else { return move(to: header) }
        var next = index + Number(step)
        // Servers answer 0 at once, so sending it would spin.
        if next == 0 { next = 1 }
        // The server has lost state, and would hold the old cursor's request until it had caught up.
        if let old = value.flatMap(Number.init), next < old { return forget() }
        move(to: next.description)
    }
}
