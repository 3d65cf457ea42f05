import Documents

extension JSONPath {
    /// The same for `rates.USD`, `$.rates.USD` and `$["rates"][ 'USD' ]`.
    var normalSpelling: String {
        tokens.map { token in
            switch token {
            case .name(let name): JSON(name).description
            case .mark(let mark): String(mark)
            }
        }.joined()
    }

    /// The JSON Pointer to the one place that it names, if it is made of names and indices from the start.
    var pointer: String? {
        guard isSingular, !tokens.contains(.mark("-")) else { return nil }
        return tokens.dropFirst().map { token in
            switch token {
            case .name(let name): Pointer.escape(member: name)
            case .mark("["): "/"
            case .mark("]"): ""
            case .mark(let digit): String(digit)
            }
        }.joined()
    }

    private enum Token: Equatable {
        case name(String)
        case mark(Unicode.Scalar)
    }

    /// The path in bracket notation, without white space. It has been parsed already, so it is well formed.
    private var tokens: [Token] {
        let text = description
        let hasRoot = text == "$" || ["$.", "$[", "$ "].contains(where: text.hasPrefix)
        let startsWithSegment = text.hasPrefix("[") || text.hasPrefix(".")
        let missingRoot = startsWithSegment ? "$" : "$."
        var rest = (hasRoot ? text : missingRoot + text).unicodeScalars[...]
        var tokens: [Token] = []
        while let scalar = rest.popFirst() {
            if scalar == "'" || scalar == "\"" {
                tokens.append(.name(rest.takeString(closedBy: scalar)))
            } else if scalar == ".", let next = rest.first, next != ".", next != "[" {
                let name = rest.prefix { !".[]()=<>!&|, \t\r\n".unicodeScalars.contains($0) }
                rest = rest[name.endIndex...]
                tokens += [.mark("["), String(name) == "*" ? .mark("*") : .name(String(name)), .mark("]")]
            } else if scalar == "." {
                if rest.first == "." { tokens += [.mark("."), .mark(".")] }
            } else if scalar > " " {
                tokens.append(.mark(scalar))
            }
        }
        return tokens
    }
}
