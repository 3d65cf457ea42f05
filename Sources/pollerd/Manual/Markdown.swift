/// Writes blocks into the pages under docs/.
enum Markdown {
    private static let width = 120
    private static let markOpening = "<!-- generated: "
    private static let markClosing = " -->"
    private static let endMark = "<!-- end -->"

    /// The page with what stands between each `<!-- generated: NAME -->` and `<!-- end -->` written anew.
    /// It fails unless the page has a place for each part, so that nothing new can be left out of the manual.
    static func page(_ page: String, filledWith parts: [String: [Block]]) throws(Failure) -> String {
        var unplaced = parts
        var output: [String] = []
        var lines = page.split(separator: "\n", omittingEmptySubsequences: false).map(String.init)[...]
        while let line = lines.popFirst() {
            output.append(line)
            guard line.hasPrefix(markOpening) else { continue }
            let name = String(line.dropFirst(markOpening.count).dropLast(markClosing.count))
            guard let blocks = unplaced.removeValue(forKey: name) else {
                throw Failure("\(line) names nothing, or comes twice")
            }
            lines = lines.drop { $0 != endMark && !$0.hasPrefix(markOpening) }
            guard lines.first == endMark else { throw Failure("\(line) has no \(endMark)") }
            output += [""] + blocks.map { text(of: $0) + "\n" }
        }
        if let name = unplaced.keys.min() {
            throw Failure(
                "the page has no place for \"\(name)\"",
                advice: "Add the lines \(markOpening)\(name)\(markClosing) and \(endMark) where it belongs.")
        }
        return output.joined(separator: "\n")
    }

    private static func text(of block: Block) -> String {
        switch block {
        case .section(let title): return "## \(title)"
        case .subsection(let title): return "### \(title)"
        case .paragraph(let text): return wrapped(text)
        case .example(let text): return "```text\n\(text)\n```"
        case .table(let titles, let rows):
            let rule = "|" + String(repeating: "---|", count: titles.count)
            return ([row(titles), rule] + rows.map(row)).joined(separator: "\n")
        }
    }

    private static func row(_ cells: [String]) -> String {
        "|" + cells.map { $0.isEmpty ? " |" : " \($0.escaping(["|": "\\|"])) |" }.joined()
    }

    private static func wrapped(_ text: String) -> String {
        var lines: [String] = []
        for word in text.split(separator: " ") {
            if let last = lines.last, last.count + 1 + word.count <= width {
                lines[lines.count - 1] = "\(last) \(word)"
            } else {
                lines.append(String(word))
            }
        }
        return lines.joined(separator: "\n")
    }
}
