import Documents

/// A value of the config under the name that messages give it.
/// Each way of reading one returns nil only after it has recorded a mistake.
struct Setting {
    let name: String
    let value: TomlValue
    let source: Source
    /// Whether it is a key of `[defaults]`, offered to a feed.
    var isDefault = false

    func refuse(_ cause: String) {
        source.addMistake("\(name): \(cause)", at: value.position)
    }

    func refused<Result>(_ cause: String) -> Result? {
        refuse(cause)
        return nil
    }

    /// For a key that should not be there, whatever its value.
    func refuseKey(_ cause: String) {
        if isDefault { return source.context.idleDefaults.append(name) }
        source.addMistake("\(name): \(cause)", at: value.keyPosition)
    }

    func warn(_ cause: String) {
        source.addWarning("\(name): \(cause)", at: value.keyPosition)
    }

    func mismatch<Result>(expected: String) -> Result? {
        let found: String
        switch value.kind {
        case .table: found = "a table"
        case .array: found = "a list"
        case .string: found = "a string"
        case .number: found = "a number"
        case .boolean: found = "a boolean"
        case .date:
            if source.brokenLines.contains(value.position.line) { return nil }
            found = "a date or a time"
        }
        return refused("expected \(expected), found \(found)")
    }

    // MARK: Text

    /// A string exactly as written, or the spelling of a number or a boolean.
    func verbatim() -> String? {
        switch value.kind {
        case .string, .number, .boolean: value.text
        case .table, .array, .date: mismatch(expected: "a string")
        }
    }

    /// A string or a number on one line: trimmed, not empty, and with nothing in it that cannot be seen.
    func line(expected: String = "a string") -> String? {
        guard value.kind == .string || value.kind == .number else { return mismatch(expected: expected) }
        return checkedLine(value.text)
    }

    func checkedLine(_ text: String) -> String? {
        let line = text.trimmed
        if line.isEmpty { return refused("it is empty") }
        if let cause = line.firstCause(\.invisibleCause) { return refused(cause) }
        return line
    }

    /// A line in a notation of its own, such as a duration or a name, where no quote or dash is typographic.
    func token(expected: String = "a string") -> String? {
        guard let line = line(expected: expected) else { return nil }
        if let cause = line.firstCause(\.lookalikeCause) { return refused(cause) }
        return line
    }

    /// One of `words`, in any letter case.
    func choice(of words: [String]) -> String? {
        guard let word = token()?.lowercased() else { return nil }
        if words.contains(word) { return word }
        let advice = source.suggestion(for: word, among: words) ?? "use \(words.joined(separator: ", "))"
        return refused("unknown value \"\(word.prefix(40))\": \(advice)")
    }

    func choice<Word: CaseIterable & RawRepresentable<String>>(_ type: Word.Type) -> Word? {
        choice(of: Word.allCases.map(\.rawValue)).flatMap(Word.init)
    }

    func boolean() -> Bool? {
        if value.kind == .boolean || value.kind == .string, let flag = Bool(value.text.trimmed.lowercased()) {
            return flag
        }
        return mismatch(expected: "true or false")
    }

    // MARK: Lists and tables

    /// The items of a list. A lone value is a list of one, and `{ file }` names a file of lines.
    var items: [Setting] {
        guard value.kind == .array else { return itemsInFile ?? [Setting(name: name, value: value, source: source)] }
        return value.children.map { Setting(name: name, value: $0, source: source) }
    }

    /// For a list where being empty could mean nothing as well as everything.
    var nonEmptyItems: [Setting] {
        let items = items
        if items.isEmpty, value.kind == .array { refuse("the list is empty: name something, or leave the key out") }
        return items
    }

    /// The members of a table whose keys the user chooses.
    var members: [Setting]? {
        guard value.kind == .table else { return mismatch(expected: "a table") }
        return value.children.map { Setting(name: $0.key, value: $0, source: source) }
    }

    func member(named key: String) -> Setting? {
        value.child(named: key).map { Setting(name: key, value: $0, source: source) }
    }

    /// A table that may have only these keys.
    func table(keys: [String]) -> Table? {
        members.map { Table(self, members: $0, keys: keys) }
    }
}
