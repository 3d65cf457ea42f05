import Documents
import Feeds

extension PageOptions: KindKeys {
    static let keys = declare([
        Key(
            "css", \.css, .selector, default: "The lines of the visible text", edit: .startsAfresh,
            help:
                "A CSS selector. The data is a list of its matches' texts, or the rows of the one table that it matches"
        ).listed(under: .report),
        Key(
            "fields", \.fields, .selectors,
            edit: .startsAfresh { fields in
                fields.sorted { $0.name < $1.name }.map { DigestField("field " + $0.name, $0.selector.description) }
            },
            help: """
                A table of names and CSS selectors, such as `{ title = "h2", url = "a@href" }`. It builds an object, or \
                one for each match of `css`
                """
        ).listed(under: .report),
    ])

    func finish(reading table: Table, for provider: (any Provider)?) {
        if css?.attribute != nil, table.has("fields") {
            table["css"]?.refuse("with fields it has to match elements, so it cannot end in @NAME")
        }
    }
}

extension ValueType where Value == CSSSelector {
    fileprivate static var selector: Self { Self(read: { $0.selector() }, write: { .text($0.description) }) }
}

extension ValueType where Value == [(name: String, selector: CSSSelector)] {
    fileprivate static var selectors: Self {
        Self(
            read: { setting in
                guard let members = setting.members else { return nil }
                if members.isEmpty { return setting.refused("name at least one, as in { title = \"h2\" }") }
                return members.compactMap { member in member.selector().map { (member.name, $0) } }
            },
            write: { fields in .table(fields.map { ($0.name, .text($0.selector.description)) }) })
    }
}

extension Setting {
    fileprivate func selector() -> CSSSelector? {
        guard value.kind == .string else { return mismatch(expected: "a CSS selector in a string") }
        let text = value.text.trimmed
        // A name may hold any character beyond ASCII, so these would parse and then match nothing.
        let unquoted = text.unicodeScalars.prefix { $0 != "'" && $0 != "\"" }
        if let cause = unquoted.lazy.compactMap({ $0.isASCII ? nil : $0.lookalikeCause }).first {
            return refused(cause)
        }
        do {
            return try CSSSelector(text)
        } catch {
            return refused("not a usable CSS selector: \(error)")
        }
    }
}
