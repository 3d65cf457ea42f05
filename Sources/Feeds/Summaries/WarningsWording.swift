import Documents

struct WarningsWording: Wording {
    func headline(of data: JSON) -> String {
        describe(data) { Self.name(of: $0) + Self.level(of: $0) }
    }

    func introduction(to data: JSON) -> String {
        describe(data, Self.announcement)
    }

    /// A new warning or a new level, the gravest first, and then those that ended.
    func weight(of change: Change) -> Double {
        let level = change.isOfWholeItem ? change.new?["level"] : change.new
        return level == nil ? 0 : Double(1 + WeatherWarning.Level(severity: level).rank)
    }

    func namedCount(among total: Int) -> Int { 3 }

    func phrase(for change: Change, in data: JSON) -> String {
        if change.isOfWholeItem, let warning = change.new { return "new " + Self.announcement(of: warning) }
        if change.isOfWholeItem, let warning = change.old {
            return "\(Self.name(of: warning))\(Self.area(of: warning)) has ended"
        }
        guard change.op == .changed, change.path.hasSuffix("/level"),
            let warning = Pointer(String(change.path.dropLast("/level".count)))?.resolve(in: data)
        else { return change.plainPhrase }
        let old = WeatherWarning.Level(severity: change.old)
        let new = WeatherWarning.Level(severity: change.new)
        let move = "\(new > old ? "up" : "down") from \(old.rawValue) to \(new.rawValue)"
        return "\(Self.name(of: warning))\(Self.area(of: warning)) is \(move)"
    }

    /// The gravest warning, and a count of the others.
    private func describe(_ data: JSON, _ words: (JSON) -> String) -> String {
        guard let items = data["items"], let first = items[0] else { return "no warnings" }
        let others = items.items.count - 1
        return words(first) + (others > 0 ? ", " + counted(others, "more warning") : "")
    }

    private static func announcement(of warning: JSON) -> String {
        let end = warning["until"]?.time?.wholeSeconds
        let until = end.map { " until \($0.prefix(10)) \($0.dropFirst(11).prefix(5)) UTC" } ?? ""
        return name(of: warning) + level(of: warning) + area(of: warning) + until
    }

    private static func name(of warning: JSON) -> String {
        (warning["event"]?.text ?? warning["headline"]?.text ?? "warning").line(of: 60)
    }

    private static func level(of warning: JSON) -> String {
        let level = WeatherWarning.Level(severity: warning["level"])
        return level == .unknown ? "" : " (\(level.rawValue))"
    }

    private static func area(of warning: JSON) -> String {
        warning["area"]?.text.map { " for \($0.line(of: 40))" } ?? ""
    }
}
