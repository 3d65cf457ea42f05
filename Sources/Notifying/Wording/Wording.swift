import Config
import Documents
import Feeds
import Store

/// Puts events into the words that one sink asks for. It reads no clock and sends nothing.
struct Wording: Sendable {
    /// How much one message lists before it counts the rest.
    struct Length {
        static let forPhones = Length(lines: 20, headlines: 30)
        static let forMail = Length(lines: 50, headlines: 200)
        static let forPrograms = Length(lines: 20, headlines: 1000)

        let lines: Int
        let headlines: Int
    }

    enum Use {
        case messages
        /// The first event of a gathered message, which goes as it is if no other comes.
        case firstLines
        /// The data is then not read for the sake of the default wording alone.
        case laterLines
    }

    typealias Member = (name: String, value: JSON)

    static let longestTitle = 200
    /// No service takes more, and nobody reads more in a mail.
    private static let longestText = 20_000

    let sink: SinkConfig
    let body: BodyTemplate?
    /// Whether the destination takes events as JSON.
    let sendsEvents: Bool
    let length: Length
    /// Whether the default wording goes beyond the summary, to links, pictures and lists of items.
    private let isRich: Bool
    /// The members that templates name. Nil if one may reach any.
    private let namedMembers: Set<String>?

    init(for sink: SinkConfig) {
        self.sink = sink
        switch sink.target {
        case .webhook(let webhook):
            body = webhook.body
            sendsEvents = webhook.format == .json && body == nil
            isRich = sink.isForPeople || body != nil
            length = sendsEvents ? .forPrograms : .forPhones
        case .exec, .mqtt:
            body = nil
            sendsEvents = true
            isRich = !sink.message.templates.isEmpty
            length = .forPrograms
        case .email:
            body = nil
            sendsEvents = false
            isRich = true
            length = .forMail
        }
        let templates = sink.message.templates + (body.map { [$0.template] } ?? [])
        let names = templates.flatMap(\.fields).map(\.firstStep)
        namedMembers = names.contains(nil) ? nil : Set(names.compactMap(\.self))
    }

    /// Hands `take` each letter that the sink gets of the event, until it returns false.
    ///
    /// - Parameters:
    ///   - changesSent: How many of the event's changes are past, under `each = "change"`.
    ///   - use: What the letters are for, which decides how much work each is worth.
    func letters(
        about event: Event, background: Background, changesSent: Int = 0, for use: Use = .messages,
        take: (Letter) -> Bool
    ) {
        guard sink.wants(alertOf: event) else { return }
        let isBrief = use == .laterLines
        guard sink.message.each == .change, event.type == .changed else {
            guard let narrowed = sink.narrow(event, recipe: background.recipe) else { return }
            _ = take(letter(about: narrowed, change: nil, background: background, isBrief: isBrief))
            return
        }
        let changes = (event.json["changes"] ?? []).eachElement.enumerated().dropFirst(changesSent)
        var count = 0
        for (index, change) in changes where sink.wants(change) {
            count += 1
            // Finding a change's item takes as long as its list, so lines that cannot be shown are only counted.
            let isShown = use == .messages || count <= length.lines
            let needsData = isShown && !isBrief && change.wholeItem == nil
            let part = event.keeping(
                changes: [change], recipe: background.recipe, data: needsData ? background.data(for: change) : nil)
            var letter =
                isShown ? letter(about: part, change: change, background: background, isBrief: isBrief) : omitted(part)
            letter.id = "\(event.id).\(index + 1)"
            letter.changeNumber = index + 1
            guard take(letter) else { return }
        }
    }

    /// What the sink's `body` makes of a message. `members` are those of what it is about.
    func body(of message: Message, count: Int, members: [Member]) -> String? {
        guard let body else { return nil }
        let worded: [(String, JSON?)] = [
            ("title", JSON(message.title)), ("message", JSON(message.plainText)), ("count", JSON(count)),
            ("link", message.link.map { JSON($0.text) }), ("picture", message.picture.map { JSON($0.text) }),
        ]
        return body.text(for: JSON(members: members + worded.compactMap { name, value in value.map { (name, $0) } }))
    }

    private func omitted(_ event: Event) -> Letter {
        var letter = Letter(event)
        letter.message.lines = []
        letter.message.omittedLines = 1
        return letter
    }

    private func letter(about event: Event, change: JSON?, background: Background, isBrief: Bool) -> Letter {
        var letter = Letter(event)
        if !sendsEvents { letter.json = [] }
        if isRich, event.type == .changed {
            let news = News(of: event, background: background, readsData: !isBrief)
            news.enrich(&letter.message, listingAtMost: sink.message.text == nil ? length.lines : 0)
        }
        guard body != nil || !sink.message.templates.isEmpty else { return letter }
        let members = members(of: event, change: change, background: background)
        applyTemplates(to: &letter.message, about: event, scope: JSON(members: members))
        letter.body = body(of: letter.message, count: 1, members: members)
        return letter
    }

    /// What templates see. Only what they name is gathered, since `data` and `changes` can be large.
    private func members(of event: Event, change: JSON?, background: Background) -> [Member] {
        func isNamed(_ name: String) -> Bool { namedMembers?.contains(name) ?? true }
        var members = ((event.json.members ?? []) + (change?.members ?? [])).filter { isNamed($0.name) }
        if isNamed("data"), let data = background.data { members.append(("data", data)) }
        if isNamed("item"), let change, let item = change.item(in: background.data(for: change)) {
            members.append(("item", background.recipe?.provider.kind == .syndication ? item.withPlainSummary : item))
        }
        return members
    }

    private func applyTemplates(to message: inout Message, about event: Event, scope: JSON) {
        let settings = sink.message
        if let template = settings.text, template.suits(event.type, in: scope), !template.hides(event.type),
            let text = template.text(for: scope).shortened(to: Self.longestText).unlessBlank
        {
            let firstLine = String(text.prefix { !$0.isNewline }).printable
            message.lines = [Message.Line(text: text)]
            message.subject = firstLine.hasPrefix(event.feed) ? firstLine : "\(event.feed): \(firstLine)"
        }
        if let template = settings.title, template.suits(event.type, in: scope), let title = template.title(for: scope)
        {
            message.title = title
            message.subject = title
        }
        if let template = settings.link, template.suits(event.type, in: scope) {
            message.link = Link(filling: template, from: scope)
        }
    }
}

extension Template {
    /// The text as one short line. Nil if it is blank.
    func title(for scope: JSON) -> String? {
        text(for: scope).shortened(to: Wording.longestTitle).printable.unlessBlank
    }

    /// A template about changes would say nothing of an event that has none, nor one about an item that is not known.
    fileprivate func suits(_ type: EventType, in scope: JSON) -> Bool {
        if names(anyOf: ["item"]) && scope["item"] == nil { return false }
        return type == .changed || !names(anyOf: TemplateFields.ofChanges + ["changes"])
    }

    /// Whether it would pass a failure or a recovery off as news of the data.
    fileprivate func hides(_ type: EventType) -> Bool {
        type.isAboutHealth && names(anyOf: ["data"]) && !names(anyOf: ["summary", "type", "error"])
    }

    private func names(anyOf members: [String]) -> Bool {
        fields.contains { $0.firstStep.map(members.contains) == true }
    }
}

extension String {
    fileprivate var unlessBlank: String? { trimmed.isEmpty ? nil : trimmed }
}

extension JSON {
    /// For a news item, whose `summary` is stored as the feed wrote it, which is often HTML.
    fileprivate var withPlainSummary: JSON {
        guard let members, let summary = self["summary"]?.string else { return self }
        let text = JSON(Documents.plainText(fromHTML: summary))
        return JSON(members: members.map { $0.name == "summary" ? ($0.name, text) : $0 })
    }
}
