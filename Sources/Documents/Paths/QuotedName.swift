extension Substring.UnicodeScalarView {
    /// Takes the rest of a string in a path, up to and with its closing `quote`. Its escapes are JSON's, and `\'`.
    package mutating func takeString(closedBy quote: Unicode.Scalar) -> String {
        var literal = ""
        while let scalar = popFirst(), scalar != quote {
            if scalar == "\\", let escaped = popFirst() {
                literal += escaped == "'" ? "'" : "\\\(escaped)"
            } else {
                literal += scalar == "\"" ? "\\\"" : String(scalar)
            }
        }
        return (try? JSON(parsing: "\"\(literal)\""))?.string ?? literal
    }
}
