import Documents
import Platform

extension SinkConfig {
    private static let commonKeys = ["type", "feeds", "types", "ops", "paths"]
    private static let keysByType = [
        "webhook": ["url", "headers", "format"],
        "exec": ["command"],
        "mqtt": ["url", "topic", "user", "password", "tls"],
    ]

    init?(_ setting: Setting, feeds known: Names) {
        let ownKeys = Self.keysByType.values.flatMap { $0 }.sorted()
        guard let table = setting.table(keys: Self.commonKeys + ownKeys) else { return nil }
        name = setting.name
        feeds = table["feeds"].map { Set($0.someItems.compactMap(known.resolve)) }
        types = table["types"]?.choices(of: ["initial", "changed", "failed", "recovered"])
        ops = table["ops"]?.choices(of: ["changed", "added", "removed", "moved", "crossed"])
        paths = table["paths"]?.someItems.compactMap { $0.pointer() }
        if let types, !types.isEmpty, !types.contains("changed") {
            table.refuse("ops", "paths", because: "has no effect unless \"changed\" is among the types")
        }

        guard let type = table.required("type")?.choice(of: Self.keysByType.keys.sorted()) else { return nil }
        for member in table.members
        where ownKeys.contains(member.name) && Self.keysByType[type]?.contains(member.name) == false {
            member.refuseKey("has no effect on a sink of type \(type)")
        }
        let target: Target? =
            switch type {
            case "webhook": Self.webhook(table)
            case "exec": table.required("command")?.command().map(Target.exec)
            default: MQTTTarget(table).map(Target.mqtt)
            }
        guard let target else { return nil }
        self.target = target
    }

    private static func webhook(_ table: Table) -> Target? {
        let headers = table["headers"]?.headers() ?? []
        let format = table["format"]?.choice(WebhookFormat.self) ?? .json
        return table.required("url")?.secretURL().map { .webhook(url: $0, headers: headers, format: format) }
    }
}

extension MQTTTarget {
    fileprivate init?(_ table: Table) {
        self.init(host: "", port: 1883, usesTLS: false)
        topic = table["topic"]?.topic() ?? topic
        user = table["user"]?.line()
        password = table["password"]?.secret()
        ca = table["tls"]?.table(keys: ["ca"])?.required("ca")?.pemFile()
        guard let setting = table.required("url"), let url = setting.secretLine() else { return nil }
        if url.reveal().isEmpty { return }
        guard setBroker(url, in: table) else {
            setting.refuse("expected mqtt://HOST[:PORT] or mqtts://HOST[:PORT], with no path")
            return nil
        }
        if !usesTLS { table.refuse("tls", because: "has no effect unless the url starts with mqtts://") }
        if user == nil && !table.mentions("user") { table.refuse("password", because: "needs a user") }
    }

    private mutating func setBroker(_ url: Secret, in table: Table) -> Bool {
        let text = url.reveal()
        guard let scheme = ["mqtt://", "mqtts://"].first(where: text.lowercased().hasPrefix) else { return false }
        var rest = text.dropFirst(scheme.count).dropLast(text.hasSuffix("/") ? 1 : 0)
        if let at = rest.lastIndex(of: "@") {
            table.refuse("user", "password", because: "the url has a user already")
            let parts = rest[..<at].split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false)
            user = String(parts[0]).percentDecoded
            password = parts.dropFirst().first.map { Secret(String($0).percentDecoded, isReference: url.isReference) }
            rest = rest[at...].dropFirst()
        }
        guard let authority = Authority(rest) else { return false }
        usesTLS = scheme == "mqtts://"
        host = authority.host
        port = authority.port ?? (usesTLS ? 8883 : 1883)
        return true
    }
}

extension Setting {
    fileprivate func choices(of words: [String]) -> Set<String> {
        Set(someItems.compactMap { $0.choice(of: words) })
    }

    fileprivate func command() -> [String]? {
        if value.kind == .string && value.text.trimmed.contains(" ") {
            return refused("no shell splits a command: write a list, such as [\"logger\", \"-t\", \"feeds\"]")
        }
        guard let first = items.first else { return refused("the list is empty: name a program") }
        let arguments = items.dropFirst().compactMap { $0.verbatim() }
        if arguments.contains(where: { $0.utf8.contains(0) }) { return refused("an argument cannot hold a NUL") }
        guard let name = first.line() else { return nil }
        // A bare name is looked up in PATH.
        let program = name.contains("/") || name.contains("\\") ? first.filePath() : name
        if let program { first.warnUnlessRunnable(program) }
        return program.map { [$0] + arguments }
    }

    /// Not a mistake, since the program may be installed later, or be hidden from the user who checks.
    private func warnUnlessRunnable(_ program: String) {
        guard let path = ProgramPath.find(program) else {
            return warn("cannot find \"\(program)\"" + (program.contains("/") ? "" : " in \(ProgramPath.folders)"))
        }
        if !ProgramPath.isExecutable(path) { warn("\"\(path)\" is not executable") }
    }

    fileprivate func topic() -> String? {
        guard let text = line() else { return nil }
        let topic = text.dropLast(text.hasSuffix("/") ? 1 : 0)
        guard !topic.isEmpty, !topic.hasPrefix("$"), !topic.contains("#"), !topic.contains("+") else {
            return refused("a topic to publish under has no + or #, and does not start with $")
        }
        return String(topic)
    }

    /// A JSON Pointer, given as one or as a JSONPath that names one place.
    fileprivate func pointer() -> String? {
        if value.kind == .string, value.text.hasPrefix("/") {
            let text = String(value.text.dropLast(value.text.hasSuffix("/") ? 1 : 0))
            return Pointer(text) == nil ? refused("in a JSON Pointer, write ~ as ~0") : text
        }
        guard let path = jsonPath() else { return nil }
        return path.pointer ?? refused("must name one place, such as \"rates.USD\": no wildcard, filter or slice")
    }
}
