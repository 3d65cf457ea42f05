import Documents

/// How a sink words its messages. A template that is nil leaves that part to pollerd.
package struct MessageSettings: Equatable, Sendable {
    /// What one message is about.
    package enum Unit: String, CaseIterable, Sendable {
        case event
        case change
    }

    package var title: Template?
    package var text: Template?
    package var link: Template?
    package var each = Unit.event

    package init() {}

    package var templates: [Template] { [title, text, link].compactMap(\.self) }
}

extension MessageSettings: KeyedTable {
    static let defaults = MessageSettings()
    static let keys = declare([
        Key("title", \.title, .template, default: "The feed's name", help: "A template, such as `\"{feed} {type}\"`"),
        Key("message", \.text, .template, default: "The summary", help: "A template of the text"),
        Key(
            "link", \.link, .template, default: "The item's `url`",
            help: "A template. What is no `http` or `https` address is left out"),
        Key(
            "each", \.each, .word,
            help: "`\"change\"` sends a message for each change, whose templates also see the change and its `item`"
        ).omitted { $0.each == .event },
    ])

    mutating func finish(reading table: Table) {
        guard let start = link?.source.lowercased() else { return }
        if ["{", "http://", "https://"].contains(where: start.hasPrefix) { return }
        table["link"]?.refuse("a link starts with http://, https:// or a field")
    }
}

extension ValueType where Value == Template {
    fileprivate static func read(_ setting: Setting) -> Template? {
        guard let text = setting.verbatim() else { return nil }
        if text.trimmed.isEmpty { return setting.refused("it is empty") }
        do {
            return try Template(text)
        } catch {
            let looksLikeJSON = text.filter { !$0.isWhitespace }.includes("{\"") && !text.includes("{{")
            return setting.refused(looksLikeJSON ? "write JSON's own braces as {{ and }}" : error.description)
        }
    }

    static var template: Self { Self(read: { read($0) }, write: { .text($0.source) }) }
}
