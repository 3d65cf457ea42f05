import Config
import Documents

/// The cursor to send next. A reply without one keeps the old one.
extension LongPoll {
    func cursor(after old: String?, match: JSON?) -> String? {
        guard let match else { return old }
        let text = match.plainText
        // An opaque cursor goes back as it came, even one that looks like a number.
        guard add != 0, let number = Number(text) else { return text }
        return (number + Number(add)).description
    }

    func cursor(after old: String?, header: String?) -> String? {
        guard let header, !header.isEmpty else { return old }
        guard let index = Number(header), index.description == header else { return header }
        // Servers answer 0 at once, so sending it would spin.
        let next = index + Number(add) == 0 ? 1 : index + Number(add)
        // The server has lost state, and would hold the old cursor's request until it had caught up.
        if let old = old.flatMap(Number.init), next < old { return nil }
        return next.description
    }
}
