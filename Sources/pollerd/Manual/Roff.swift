import Platform

/// Writes blocks as a man page.
enum Roff {
    /// The characters that roff would take for markup, or print as typographic ones that cannot be pasted.
    private static let escapes: [Unicode.Scalar: String] = [
        "\\": #"\e"#, "-": #"\-"#, "'": #"\(aq"#, "\"": #"\(dq"#, "`": #"\(ga"#, "^": #"\(ha"#, "~": #"\(ti"#,
    ]

    static func page(name: String, section: Int, manual: String, summary: String, blocks: [Block]) -> String {
        let opening = [
            ".TH \(name.uppercased()) \(section) \"\" \"pollerd \(pollerdVersion)\" \"\(manual)\"",
            ".nh", ".ad l", ".SH NAME", "\(name) \\- \(escaped(summary))",
        ]
        return (opening + blocks.flatMap(lines)).joined(separator: "\n") + "\n"
    }

    private static func lines(of block: Block) -> [String] {
        switch block {
        case .section(let title):
            return [".SH \"\(escaped(title))\""]
        case .subsection(let title):
            return [".SS \"\(escaped(title.filter { $0 != "`" }))\""]
        case .paragraph(let text):
            return [".PP", textLine(styled(text))]
        case .example(let text):
            let lines = text.split(separator: "\n", omittingEmptySubsequences: false)
            return [".PP", ".RS 4", ".EX"] + lines.map { textLine(escaped(String($0))) } + [".EE", ".RE"]
        case .table(let titles, let rows):
            return rows.flatMap { row in
                [".TP", textLine(styled(row.first ?? "")), textLine(styled(sentences(from: row, titles: titles)))]
            }
        }
    }

    /// A row's meaning, and then each cell between the term and that under its column's title.
    private static func sentences(from row: [String], titles: [String]) -> String {
        var sentences = Array(row.suffix(1))
        for (title, cell) in zip(titles, row).dropFirst().dropLast() where !cell.isEmpty {
            sentences.append(cell == "Required" ? cell : "\(title): \(cell)")
        }
        return sentences.joined(separator: ". ") + "."
    }

    /// A line that starts with a dot would be a request, and an empty one a break.
    private static func textLine(_ text: String) -> String {
        text.isEmpty || text.hasPrefix(".") ? #"\&"# + text : text
    }

    /// Code becomes bold and emphasis italic, and a link becomes its text.
    private static func styled(_ markdown: String) -> String {
        var output = ""
        var rest = markdown[...]
        func take(until end: Character) -> String {
            let text = rest.prefix { $0 != end }
            rest = rest[text.endIndex...].dropFirst()
            return String(text)
        }
        while let character = rest.popFirst() {
            switch character {
            case "`":
                output += #"\fB"# + escaped(take(until: "`")) + #"\fR"#
            case "*":
                output += #"\fI"# + escaped(take(until: "*")) + #"\fR"#
            case "[" where rest.drop { $0 != "]" }.hasPrefix("]("):
                output += styled(take(until: "]"))
                _ = take(until: ")")
            default:
                output += escaped(String(character))
            }
        }
        return output
    }

    private static func escaped(_ text: String) -> String {
        text.unicodeScalars.map { scalar in
            if scalar.value < 0x20 { return " " }
            if scalar.isASCII { return escapes[scalar] ?? String(scalar) }
            let digits = String(scalar.value, radix: 16, uppercase: true)
            return "\\[u\(String(repeating: "0", count: max(4 - digits.count, 0)))\(digits)]"
        }.joined()
    }
}
