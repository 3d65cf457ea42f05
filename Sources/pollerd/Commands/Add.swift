import Client
import Config
import Display
import Documents
import Feeds

extension Command {
    static let add = Command(
        name: "add", summary: "Watch a URL, a place's weather or exchange rates",
        description: """
            Writes a new feed to `pollerd.d/NAME.toml` beside the config, and reloads the daemon. It changes no file \
            that is there, and makes the config if there is none.
            """,
        operands: [
            Operand(name: "WHAT", help: "A URL, `weather` or `rates`"),
            Operand(name: "WORD", help: "The place, or the currencies", count: .any),
        ],
        options: [.name, .provider, .config, .socket],
        appendix: [
            .terms(
                "Form", "Watches",
                [
                    "`add URL`": "What `try URL` finds there. Nothing is written unless that poll succeeds",
                    "`add weather PLACE`": "Open-Meteo's weather and forecast, with alerts for frost and rain",
                    "`add rates BASE CURRENCY...`": "The European Central Bank's rates, for one unit of BASE",
                ])
        ],
        examples: ["https://example.org/blog --name blog", "weather Lyon, France", "rates USD JPY"]
    ) { invocation in
        let known = try invocation.knownFeed()
        let folder = try ConfigFolder(besideConfig: invocation.configPath)
        var names = folder.names
        let ownName = try invocation.value(of: .name, checkedName)
        if let ownName, names.isTaken(ownName) {
            throw Failure("there is a feed or a file named \"\(ownName)\" already", advice: "Give another --name.")
        }

        var finding: Finding?
        if known == nil { finding = try Finding.find(for: invocation, in: folder.configuration) }
        guard var feed = known ?? finding?.feed else { return }
        if ownName == nil, let url = feed.url, let watcher = folder.watchers[url] {
            return Console.note("\(watcher) watches that already; for a second feed, give it a --name")
        }
        feed.name = names.take(ownName ?? feed.name)
        try folder.write([feed], stem: feed.name)

        let console = Console()
        console.print(text: "# \(folder.path(of: feed.name + ".toml").printable)\n\(feed.table)\n")
        if let finding { console.print(excerpt(of: finding.reading.data, width: console.width)) }
        finding?.reading.warnings.forEach(Console.warn)
        if let file = feed.secretFile {
            Console.note("the URL may hold a secret, so it is in \(folder.path(of: file)), which others cannot read")
        }
        guard try invocation.client.reload(for: feed.name, in: folder) else { return }
        try report(invocation.client.firstPoll(of: feed.name), file: folder.path(of: feed.name + ".toml"))
    }
}

extension Option {
    fileprivate static let name = Option(name: "--name", value: "NAME", help: "The feed's name, and its file's")
}

extension Invocation {
    /// The feed of `add weather` or `add rates`. Nil for a URL.
    fileprivate func knownFeed() throws(Failure) -> NewFeed? {
        let words = operands.dropFirst()
        let isKnown = ["weather", "rates"].contains(operands[0])
        if isKnown, has(.provider) { throw command.usageFailure("--provider is only for a URL") }
        switch operands[0] {
        case "weather":
            let place = words.joined(separator: " ").trimmed
            guard !place.isEmpty else { throw command.usageFailure("add weather needs a place, such as Lyon, France") }
            return .weather(at: place)
        case "rates":
            let codes = words.flatMap { $0.split { ", /".contains($0) } }.map { $0.uppercased() }
            let areCodes = codes.allSatisfy { $0.count == 3 && $0.allSatisfy { $0.isASCII && $0.isLetter } }
            guard codes.count >= 2, areCodes, Set(codes).count == codes.count else {
                throw command.usageFailure("add rates needs two different currencies or more, such as USD JPY")
            }
            return .rates(from: codes[0], to: Array(codes.dropFirst()))
        default:
            guard words.isEmpty else { throw command.usageFailure("add takes one URL, or `weather` or `rates`") }
            return nil
        }
    }
}

/// Stricter than the config is: a file that starts with a dot would not be read, and a dash starts an option.
private func checkedName(_ name: String) throws(InputError) -> String {
    let isPlain = name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "_-.".contains($0)) }
    guard isPlain, let first = name.first, !".-".contains(first), name.count <= 128 else {
        throw InputError(#"a name is 1 to 128 of A-Z, a-z, 0-9, "_", "-" and ".", and starts with neither "-" nor ".""#)
    }
    return name
}

private func excerpt(of data: JSON, width: Int?) -> [Line] {
    let most = 12
    let room = width ?? 200
    let lines = data.pretty.split(separator: "\n", maxSplits: most)
    let shown = lines.prefix(most).map { Line($0.count > room ? String($0.prefix(room - 1)) + "…" : String($0)) }
    return shown + (lines.count > most ? [Line("…", .faint)] : []) + [Line()]
}

private func report(_ feed: Snapshot, file: String) throws(Failure) {
    if let error = feed.error {
        throw Failure(
            "\(feed.feed) is added, but its first poll failed: \(error)",
            advice: "If that is no passing trouble, edit or remove \(file), then run `pollerd reload`.")
    }
    Console().print([Line("watching \(feed.feed): \(feed.headline ?? "its first poll is under way")")])
    feed.warnings.forEach(Console.warn)
}
