/// Fits a message's lines into a service's size limit, as that service writes and counts them.
struct Layout {
    /// Kept free for the count of the lines that are left out.
    private static let roomForCount = 30

    let limit: Int
    var size: (String) -> Int = { $0.utf8.count }
    var separator = "\n"
    let render: (Message.Line) -> String

    /// The lines that fit, and a count of the rest. The first is shortened if it must be.
    func text(of message: Message) -> String {
        var room = limit - Self.roomForCount
        var rendered: [String] = []
        for line in message.lines {
            let text = rendered.isEmpty ? fit(line, into: room) : render(line)
            room -= size(text) + (rendered.isEmpty ? 0 : size(separator))
            guard room >= 0 else { break }
            rendered.append(text)
        }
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
