import Documents
import Timekeeping

/// The warnings of Europe's weather services, a country at a time.
///
/// An update has a new identifier and names only the message before it, so no one reply tells where a warning began.
/// A warning is therefore one hazard in one area, however many messages speak of it.
struct MeteoAlarm: Provider {
    let name = "meteoalarm"
    let unusedKeys: Set = ["latitude", "longitude", "place"]
    /// A warning ends by the clock, and stays in the reply long after.
    let dependsOnClock = true
    var defaultURL: String? { "https://feeds.meteoalarm.org/api/v1/warnings/feeds-" }
    var defaultInterval: Duration { .seconds(10 * 60) }
    var credit: String? { "Warnings from the national weather services, through MeteoAlarm" }

    func mistakes(in options: WarningsOptions) -> [OptionMistake] {
        let words = options.country?.split(separator: "-").joined() ?? ""
        if words.count > 3 && words.isASCIILetters { return [] }
        return [OptionMistake(key: "country", cause: "give `country` by its English name, such as \"germany\"")]
    }

    func endpoint(for input: EndpointInput<WarningsOptions>) -> Endpoint {
        Endpoint(url: input.customURL ?? address(for: input) + (input.options.country ?? ""))
    }

    func shape(_ body: JSON, of reply: Reply, options: WarningsOptions) throws(PollError) -> Reading {
        guard let entries = body["warnings"], entries.kind == .array else {
            throw PollError(.shape, "the reply holds no list of warnings")
        }
        let messages = Self.standingMessages(in: entries)
        let regions = RegionFilter(options.regions)
        var warnings: [String: WeatherWarning] = [:]
        for message in messages {
            for warning in Self.warnings(in: message, for: regions, language: options.language) {
                if warning.isOver(at: reply.receivedAt) { continue }
                warnings[warning.id] = warnings[warning.id]?.merged(with: warning) ?? warning
            }
        }
        var reading = try WeatherWarning.reading(of: Array(warnings.values), within: reply.growthLimit)
        reading.warnings = regions.hints(among: messages.flatMap(Area.all(inMessage:)))
        return reading
    }

    /// Those that are no test and no cancellation, and that no other has replaced.
    private static func standingMessages(in entries: JSON) -> [JSON] {
        let actual = entries.eachElement.compactMap { $0["alert"] }.filter { $0["status"]?.text == "Actual" }
        let replaced = Set(actual.flatMap { AlertReference.list(in: $0["references"]) }.map(\.identifier))
        return actual.filter { message in
            message["msgType"]?.text != "Cancel" && !replaced.contains(message["identifier"]?.text ?? "")
        }
    }

    /// A message has an `info` for each language, and an area may have another name in each.
    private static func warnings(in message: JSON, for regions: RegionFilter, language: String?) -> [WeatherWarning] {
        let wanted = Set(Area.all(inMessage: message).filter(regions.includes).map(\.key))
        let infos = (message["info"]?.elements ?? []).filter { info in
            Area.all(inInfo: info).contains { wanted.contains($0.key) }
        }
        let offered = infos.map { primaryLanguage(of: $0["language"]?.text) }
        let chosen = [primaryLanguage(of: language), "en"].first(where: offered.contains) ?? offered.first

        var warnings: [WeatherWarning] = []
        for (info, language) in zip(infos, offered) where language == chosen {
            guard let hazard = hazard(in: info) else { continue }
            for area in Area.all(inInfo: info) where wanted.contains(area.key) {
                var warning = hazard
                warning.id = "\(area.key).\(hazard.id)"
                warning.area = area.name
                warnings.append(warning)
            }
        }
        return warnings
    }

    /// `de` for `de-DE`. Where none is named, it is English.
    private static func primaryLanguage(of tag: String?) -> String {
        tag?.prefix(while: \.isLetter).lowercased() ?? "en"
    }

    /// A warning that has no area yet. Nil if the text says that there is no danger.
    private static func hazard(in info: JSON) -> WeatherWarning? {
        if info["responseType"]?.elements?.contains("AllClear") == true { return nil }
        let level: WeatherWarning.Level
        // Services disagree on `severity`, but all use the same colours.
        switch code(of: "awareness_level", in: info) {
        case "1": return nil
        case "2": level = .moderate
        case "3": level = .severe
        case "4": level = .extreme
        default: level = WeatherWarning.Level(severity: info["severity"])
        }
        let event = info["event"]?.text
        return WeatherWarning(
            id: code(of: "awareness_type", in: info) ?? event?.line(of: 80) ?? "other",
            event: event,
            level: level,
            headline: info["headline"]?.text,
            from: info["onset"]?.time ?? info["effective"]?.time,
            until: info["expires"]?.time,
            description: info["description"]?.text)
    }

    /// The number that starts a parameter such as `3; orange; Severe`. The words after it are spelt in many ways.
    private static func code(of name: String, in info: JSON) -> String? {
        let parameter = info["parameter"]?.eachElement.first { $0["valueName"]?.text == name }
        return parameter?["value"]?.text.flatMap { String($0.prefix { $0 != ";" }).line(of: 80).nonBlank }
    }
}

private struct Area {
    let name: String?
    let codes: [String]
    /// MeteoAlarm's own code if it has one, else another, else its name.
    let key: String

    init(_ area: JSON) {
        let geocodes = area["geocode"]?.elements ?? []
        let own = geocodes.first { $0["valueName"]?.text == "EMMA_ID" }
        name = area["areaDesc"]?.text
        codes = geocodes.compactMap { $0["value"]?.text }
        key = own?["value"]?.text ?? codes.first ?? name ?? "unnamed"
    }

    static func all(inInfo info: JSON) -> [Area] {
        info["area"]?.eachElement.map(Area.init) ?? []
    }

    static func all(inMessage message: JSON) -> [Area] {
        message["info"]?.eachElement.flatMap(all(inInfo:)) ?? []
    }
}

/// The areas that a feed's `region` names.
private struct RegionFilter {
    private let regions: [String]
    private let folded: Set<String>

    init(_ regions: [String]?) {
        self.regions = regions ?? []
        folded = Set(self.regions.map(\.folded))
    }

    func includes(_ area: Area) -> Bool {
        regions.isEmpty || (area.codes + [area.name ?? ""]).contains { folded.contains($0.folded) }
    }

    /// A calm region is not in the reply, so a wrong name can only be told when it is a part of the right one.
    func hints(among areas: @autoclosure () -> [Area]) -> [String] {
        if regions.isEmpty { return [] }
        let names = Set(areas().compactMap(\.name)).sorted().map { (name: $0, words: Self.words(in: $0)) }
        return regions.compactMap { region in
            let words = Self.words(in: region)
            if names.contains(where: { $0.name.folded == region.folded }) { return nil }
            guard let longer = names.first(where: { $0.words.includes(words) }) else { return nil }
            return "no warning is for the region \(region.quoted), but one is for \(longer.name.quoted)"
        }
    }

    /// Each word between spaces, so that a search finds whole words only.
    private static func words(in name: String) -> String {
        let words = name.folded.split { !$0.isLetter && !$0.isNumber }
        return " \(words.joined(separator: " ")) "
    }
}

extension WeatherWarning {
    /// Two spells of one hazard as one warning: from the first start to the last end, in the words of the graver.
    fileprivate func merged(with other: WeatherWarning) -> WeatherWarning {
        let starts = [from, other.from].compactMap(\.self)
        let ends = [until, other.until].compactMap(\.self)
        let leads = level == other.level ? from == starts.min() : level > other.level
        var merged = leads ? self : other
        merged.from = starts.min()
        merged.until = ends.count == 2 ? ends.max() : nil
        return merged
    }
}
