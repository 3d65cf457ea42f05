import Documents

extension Suggestions {
    /// Keys for the feed's table, with each entry's effect in a comment. Only comments if there is nothing to add.
    ///
    /// TOML has no way to add to a list, so `lists` and `rules` repeat the feed's own entries and take their place.
    package var toml: String {
        var lines = ["# In \(counted(versionCount, "version")): \(Self.effect(from: before, to: after))"]
        if isEmpty { lines.append("# There is nothing to suggest.") }
        // A quoted path is one printable line, so no name from the feed can end the comment.
        lines += restless.map { path in
            "# \(path.description.toml) changes in every version. If that is no news, make it quiet and ask again."
        }
        if !lists.isEmpty, comparison.readsXML {
            lines.append("# With XML, a new path in `lists` starts the feed afresh.")
        }
        lines += Self.lines(key: "lists", own: comparison.lists.map(\.toml), new: lists, spelling: \.toml)
        lines += Self.lines(key: "rules", own: comparison.rules.map(\.toml), new: rules, spelling: \.toml)
        return lines.map { $0 + "\n" }.joined()
    }

    private static func lines<Value>(
        key: String, own: [String], new: [Entry<Value>], spelling: (Value) -> String
    ) -> [String] {
        guard !new.isEmpty else { return [] }
        var lines = own.isEmpty ? [] : ["# This replaces the feed's `\(key)`, whose entries come first."]
        lines.append("\(key) = [")
        lines += own.map { "  \($0)," }
        lines += new.map { "  \(spelling($0.value)),  # \(effect(from: $0.before, to: $0.after)); \($0.remark)" }
        lines.append("]")
        return lines
    }

    private static func effect(from before: Count, to after: Count) -> String {
        let events = "\(counted(before.events, "event")) → \(after.events)"
        return "\(events), \(counted(before.changes, "change")) → \(after.changes)"
    }
}

extension ListRule {
    fileprivate var toml: String {
        let key: String? =
            switch keying {
            case .by(let key) where key.names.count == 1: key.names[0].toml
            case .by(let key): array(key.names.map(\.toml))
            case .off: "false"
            case nil: nil
            }
        return inlineTable([
            "path": path.description.toml, "key": key, "positional": positional?.description,
            "ranked": ranked?.description, "moves": moves?.rawValue.toml, "min_move": minMove?.description,
            "window": window?.description,
        ])
    }
}

extension Rule {
    fileprivate var toml: String {
        let threshold: String? =
            switch minChange {
            case .absolute(let distance): distance.toml
            case .percent(let share): "\(share)%".toml
            case nil: nil
            }
        return inlineTable([
            "path": path.description.toml, "min_change": threshold, "levels": levels.map { array($0.map(\.toml)) },
            "hysteresis": hysteresis?.toml, "quiet": quiet?.description,
        ])
    }
}

private func inlineTable(_ entries: KeyValuePairs<String, String?>) -> String {
    "{ " + entries.compactMap { key, value in value.map { "\(key) = \($0)" } }.joined(separator: ", ") + " }"
}

private func array(_ values: [String]) -> String {
    "[" + values.joined(separator: ", ") + "]"
}

extension Number {
    /// In quotes if it has more digits than a TOML number is sure to keep.
    fileprivate var toml: String { description.utf8.count > 15 ? description.toml : description }
}

extension String {
    /// A basic string, in which whatever a terminal would not show is an escape.
    fileprivate var toml: String {
        var text = "\""
        for scalar in unicodeScalars {
            let plain = String(scalar)
            if scalar == "\"" || scalar == "\\" {
                text += "\\" + plain
            } else if plain.printable == plain {
                text += plain
            } else {
                let digits = String(scalar.value, radix: 16, uppercase: true)
                text += "\\U" + String(repeating: "0", count: 8 - digits.count) + digits
            }
        }
        return text + "\""
    }
}
