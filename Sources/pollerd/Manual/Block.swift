/// A piece of the manual, which can be written as Markdown or as roff.
///
/// Its texts are Markdown, of which only `code`, *emphasis* and [links](page.md) may be used.
enum Block {
    case section(String)
    case subsection(String)
    case paragraph(String)
    /// Each row starts with a term and ends with its meaning, which has no full stop.
    case table(titles: [String], rows: [[String]])
    /// Shown as it is.
    case example(String)

    static func terms(_ termTitle: String, _ meaningTitle: String, _ rows: KeyValuePairs<String, String>) -> Block {
        .table(titles: [termTitle, meaningTitle], rows: rows.map { [$0.key, $0.value] })
    }
}
