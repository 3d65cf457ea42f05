/// Fits a message's lines into a service's size limit, as that service writes and counts them.
struct Layout {
    /// Kept free for the count of the lines that are left out.
    private static let roomForCount = 30

    let limit: Int
    var size: (String) -> Int = { $0.utf8.count }
    var separator = "\n"
    let render: (Message.Line) -> String

    /// The lines that fit, in their order, and a count of the rest. The foremost is shortened if it must be.
    func text(of message: Message) -> String {
        var room = limit - Self.roomForCount
        var kept: [(place: Int, text: String)] = []
        let byRank = message.lines.enumerated().sorted { ($0.element.rank, $0.offset) < ($1.element.rank, $1.offset) }
        for (place, line) in byRank {
            let text = kept.isEmpty ? fit(line, into: room) : render(line)
            room -= size(text) + (kept.isEmpty ? 0 : size(separator))
            guard room >= 0 else { break }
            kept.append((place, text))
        }
        var rendered = kept.sorted { $0.place < $1.place }.map(\.text)
        let omitted = message.omittedLines + message.lines.count - rendered.count
        if omitted > 0 { rendered.append(render(Message.Line(text: "and \(omitted) more"))) }
        return rendered.joined(separator: separator)
    }

    /// One line, shortened to the limit.
    func text(of line: String) -> String { fit(Message.Line(text: line), into: limit) }

    /// The text is cut before it is rendered, so that no escape is cut in half.
    private func fit(_ line: Message.Line, into room: Int) -> String {
        var line = line
        if size(render(Message.Line(text: "", link: line.link))) > room / 2 { line.link = nil }
        while true {
            let text = render(line)
            let length = line.text.unicodeScalars.count
            guard size(text) > room, length > 1 else { return text }
            line.text = line.text.shortened(to: length * room / size(text))
        }
    }
}
