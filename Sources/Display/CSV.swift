import Documents

package enum CSV {
    /// What makes a spreadsheet compute a cell, in ASCII and in the full-width forms that some read alike.
    private static let formulaStarts = Set("=+-@＝＋－＠".unicodeScalars)

    /// One record, without its line break. An absent value is an empty field.
    package static func record(_ values: [JSON?]) -> String {
        values.map { $0.map(field) ?? "" }.joined(separator: ",")
    }

    private static func field(_ value: JSON) -> String {
        var text = value.plainText.printable
        if value.numeric == nil, let first = text.trimmed.unicodeScalars.first, formulaStarts.contains(first) {
            text = "'" + text
        }
        // Where the decimal mark is a comma, a spreadsheet splits fields at semicolons.
        let scalars = text.unicodeScalars
        guard scalars.contains(where: { $0 == "," || $0 == ";" || $0 == "\"" }) else { return text }
        return "\"" + scalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined() + "\""
    }
}
