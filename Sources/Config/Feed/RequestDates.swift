import Platform
import Timekeeping

// A feed's `url`, `body` and `query` values may each be `{ template = "…{now:%F}…" }`.

extension ValueType where Value == Secret {
    static var datedURL: Self {
        Self(
            read: { $0.isTemplate ? $0.urlTemplate() : $0.secretURL() },
            write: { $0.written(shownAs: \.printableURL) }, isSecret: true)
    }

    static var datedSecret: Self {
        Self(read: { $0.datedSecret() }, write: { $0.written { _ in Secret.mask } }, isSecret: true)
    }
}

extension ValueType where Value == [NamedSecret] {
    static var datedQuery: Self {
        let value = ValueType<Secret>.datedSecret
        return Self(
            read: { $0.query(reading: value.read) },
            write: { members in
                let written = members.compactMap { member in value.write(member.value).map { (member.name, $0) } }
                return written.isEmpty ? nil : .table(written)
            }, isSecret: true)
    }
}

extension Table {
    /// Whether the feed's request has a date in it.
    var hasTemplate: Bool {
        let values =
            [self["url"]?.value, self["body"]?.value].compactMap { $0 } + (self["query"]?.value.children ?? [])
        return values.contains(where: \.isTemplate)
    }
}

extension FeedConfig {
    /// Whether its request depends on the time.
    package var hasTemplate: Bool {
        url?.isTemplate == true || self.body?.isTemplate == true || self.query.contains(where: \.value.isTemplate)
    }

    /// What to send for its `body`, or for a value of its `query`.
    package func text(of value: Secret, at now: Timestamp) -> String {
        filled(value, at: now) { $0 }
    }

    package func url(at now: Timestamp) -> String? {
        guard let url else { return nil }
        // In a query, the + of an offset would be read as a space.
        return filled(url, at: now) { date in date.percentEncoded { !" +%#&".utf8.contains($0) } }
    }

    private func filled(_ value: Secret, at now: Timestamp, escape: (String) -> String) -> String {
        guard value.isTemplate, let template = try? DatedText(parsing: value.reveal()) else { return value.reveal() }
        return template.text(at: now, in: self.timezone ?? .system, escape: escape)
    }
}

extension TomlValue {
    fileprivate var isTemplate: Bool { kind == .table && children.contains { $0.key == "template" } }
}

extension Secret {
    fileprivate func written(shownAs shown: @escaping (Secret) -> String) -> Written {
        let text = Written.secret(self, shown: shown)
        return isTemplate ? .table([("template", text)]) : text
    }
}

extension Setting {
    fileprivate var isTemplate: Bool { value.isTemplate }

    private var templateText: Setting? { reference(kinds: ["template", "credential", "file", "env"]) }

    fileprivate func datedSecret() -> Secret? {
        guard isTemplate else { return secret() }
        guard let setting = templateText, let text = setting.verbatim(), setting.dates(in: text) != nil else {
            return nil
        }
        return Secret(template: text)
    }

    fileprivate func urlTemplate() -> Secret? {
        guard let setting = templateText, let text = setting.line(), let template = setting.dates(in: text) else {
            return nil
        }
        // Limits, holds and credentials all go by the host.
        let isPastHost = template.opening.count { $0 == "/" } >= 3 || template.opening.contains("?")
        if !isPastHost, template.opening.contains(":") {
            return setting.refused("a date may be in the URL's path or query, not in its host")
        }
        return setting.checkedURL(text).map { Secret(template: $0) }
    }

    private func dates(in text: String) -> DatedText? {
        do {
            let template = try DatedText(parsing: text)
            return template.hasFields ? template : refused("it has no field such as {now:%Y-%m-%d} or {now-1d:%F}")
        } catch {
            return refused(error.message)
        }
    }
}
