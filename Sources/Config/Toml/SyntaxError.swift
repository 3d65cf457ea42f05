import Documents

/// A place where a file is not TOML.
struct SyntaxError: Error {
    let position: Position
    let cause: String

    /// Turns one of toml++'s descriptions into advice. It quotes nothing of the line, which may hold a secret.
    func explained(by line: String) -> SyntaxError {
        guard cause.hasPrefix("Error while parsing ") else { return self }
        return SyntaxError(position: position, cause: advice(for: line) ?? unquoted)
    }

    private func advice(for line: String) -> String? {
        let scalars = line.unicodeScalars
        let before = String(scalars.prefix(max(position.column - 1, 0)))
        let after = String(scalars.dropFirst(max(position.column - 1, 0)))
        let content = line.trimmed

        if cause.includes("escape sequence") || cause.includes("unicode scalar") {
            return "in double quotes a backslash starts an escape: write / in a path, or use 'single quotes'"
        }
        if cause.includes(" string: ") && (after.isEmpty || cause.includes("end-of-file")) {
            return scalars.first(where: \.isSmartQuote)?.lookalikeCause ?? "a string lacks its closing quote"
        }
        if cause.includes("cannot redefine") { return nil }
        if content.hasPrefix("```") { return "this is a Markdown fence, copied along with the config: remove it" }
        if after.hasPrefix(";") || after.hasPrefix("//") { return "a comment starts with #" }
        if cause.includes("dangling comma") { return "an inline table takes no comma before its }" }
        if cause.includes("inline table") && after.isEmpty { return "an inline table needs its } on the same line" }
        if isDecimalComma(before: before, after: after) { return Setting.commaInNumber }
        if cause.includes("expected '='") { return "expected key = value" }
        guard let equals = before.lastIndex(of: "="), !content.hasPrefix("[") else { return nil }
        let value = String((before[equals...] + after).dropFirst().prefix { !"#,}".contains($0) }).trimmed
        if ["true", "false", "yes", "no", "on", "off"].contains(value.lowercased()), value != "true", value != "false" {
            return "write true or false, in lower case"
        }
        guard let first = value.first else { return "a value is missing after =" }
        if first == "." || value.hasPrefix("-.") { return "a number needs a digit before its point, as in 0.5" }
        if "\"'{".contains(first) || cause.includes("representable") { return nil }
        if first == "[" { return cause.includes("parsing array") ? nil : "text in a list needs quotes around it" }
        return "this is not a number or a boolean: text needs quotes around it, as in \"10m\""
    }

    /// In an inline table the comma passes as a separator, and the error comes after the digits that follow it.
    private func isDecimalComma(before: String, after: String) -> Bool {
        if after.hasPrefix(",") { return before.last?.isNumber == true && after.dropFirst().first?.isNumber == true }
        let rest = before.reversed().drop { $0 == " " }
        let separator = rest.drop(while: \.isNumber)
        return rest.first?.isNumber == true && separator.first == "," && separator.dropFirst().first?.isNumber == true
    }

    private var unquoted: String {
        let detail = String(cause.drop { $0 != ":" }.dropFirst(2))
        if detail.hasPrefix("'") || detail.includes("interpret") { return "a number too large: put it in quotes" }
        if detail.hasPrefix("cannot redefine") { return "this key or table is defined twice" }
        if detail.includes("end-of-file") { return "the file ends in the middle of something: is it cut short?" }
        if detail.hasPrefix("expected a comment") { return "more text where the line should end" }
        guard let saw = detail.indices.first(where: { detail[$0...].hasPrefix(", saw") }) else { return detail }
        return String(detail[..<saw])
    }
}
