import Glibc

/// A time zone from the system's zoneinfo database.
package struct Zone: Sendable {
    package let name: String
    private let history: ZoneFile

    package static let utc = Zone(name: "UTC", history: ZoneFile(rule: ZoneRule(standardOffset: 0)))

    /// The zone of `TZ`, else of /etc/localtime, as it was when first asked for.
    package static let system = readSystem()

    /// Reads the system's zone afresh.
    package static func readSystem() -> Zone {
        Zone(variable: getenv("TZ").map { String(cString: $0) })
    }

    package func civil(_ time: Timestamp) -> CivilTime {
        CivilTime(secondsSince1970: time.seconds + history.offset(at: time.seconds))
    }

    /// The first moment at which the clocks show `civil` or later: the first of a repeated time, and the end of the
    /// gap for a skipped one.
    package func firstMoment(reaching civil: CivilTime) -> Timestamp {
        let local = civil.secondsSince1970
        let before = history.offset(at: local - 86_400)
        let after = history.offset(at: local + 86_400)
        var early = local - max(before, after)
        var late = local - min(before, after)
        if early + history.offset(at: early) >= local { return Timestamp(seconds: early) }
        while late - early > 1 {
            let middle = early + (late - early) / 2
            if middle + history.offset(at: middle) >= local { late = middle } else { early = middle }
        }
        return Timestamp(seconds: late)
    }
}

extension Zone {
    /// Finds a zone such as `Europe/Paris`, in any letter case.
    package init(named name: String) throws(TimeError) {
        if name.uppercased() == "UTC" {
            self = .utc
            return
        }
        let folder = getenv("TZDIR").map { String(cString: $0) } ?? "/usr/share/zoneinfo"
        guard access(folder, R_OK) == 0 else {
            throw TimeError("the time zone database is not at \(folder): install tzdata")
        }
        var found: [String] = []
        for part in name.split(separator: "/", omittingEmptySubsequences: false) {
            let wanted = String(part.lowercased().map { $0 == " " ? "_" : $0 })
            let entries = Self.entries(in: ([folder] + found).joined(separator: "/"))
            guard let entry = entries.first(where: { $0.lowercased() == wanted }) else { throw Self.unknown }
            found.append(entry)
        }
        let proper = found.joined(separator: "/")
        guard let history = ZoneFile(path: folder + "/" + proper) else { throw Self.unknown }
        self.init(name: proper, history: history)
    }

    /// Reads a value of `TZ` as the C library does: a name, a file or a POSIX rule, and UTC failing those.
    init(variable: String?) {
        let text = variable.map { $0.hasPrefix(":") ? String($0.dropFirst()) : $0 } ?? "/etc/localtime"
        if text.hasPrefix("/") {
            self = ZoneFile(path: text).map { Zone(name: text, history: $0) } ?? .utc
        } else if let named = try? Zone(named: text) {
            self = named
        } else {
            self = ZoneRule(text).map { Zone(name: text, history: ZoneFile(rule: $0)) } ?? .utc
        }
    }

    private static let unknown = TimeError("unknown time zone: use a name such as \"Europe/Paris\" or \"UTC\"")

    private static func entries(in folder: String) -> [String] {
        guard let directory = opendir(folder) else { return [] }
        defer { closedir(directory) }
        var names: [String] = []
        while let entry = readdir(directory), let offset = MemoryLayout<dirent>.offset(of: \.d_name) {
            // An entry is only as long as its name, so the name is read in place.
            names.append(String(cString: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)))
        }
        return names.filter { !$0.hasPrefix(".") }
    }
}
