import Glibc

/// A time zone from the system's zoneinfo database.
package struct Zone: Sendable {
    package let name: String
    /// The clock changes that the zone's file lists. Nil for UTC.
    private var history: OffsetTable?
    /// The rule for summer time after those. It is kept apart because cctz 2.3 joins the two wrongly in some files
    /// that `zic -b slim` writes, such as Lisbon's and Nuuk's.
    private var future: (table: OffsetTable, start: Int64)?

    package static let utc = Zone(name: "UTC")

    /// The zone of `TZ`, else of /etc/localtime, as it was when first asked for.
    package static let system = readSystem()

    /// Reads the system's zone afresh.
    package static func readSystem() -> Zone {
        Zone(variable: getenv("TZ").map { String(cString: $0) })
    }

    package func civil(_ time: Timestamp) -> CivilTime {
        CivilTime(secondsSince1970: time.seconds + offset(at: time.seconds))
    }

    /// The first moment at which the clocks show `civil` or later: the first of a repeated time, and the end of the
    /// gap for a skipped one.
    package func firstMoment(reaching civil: CivilTime) -> Timestamp {
        let clock = civil.secondsSince1970
        let listed = history?.firstMoment(reaching: clock) ?? clock
        guard let future, listed >= future.start else { return Timestamp(seconds: listed) }
        let byRule = future.table.firstMoment(reaching: clock)
        return Timestamp(seconds: byRule >= future.start ? byRule : listed)
    }

    private func offset(at moment: Int64) -> Int64 {
        if let future, moment >= future.start { return future.table.offset(at: moment) }
        return history?.offset(at: moment) ?? 0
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
        guard let zone = Zone(name: proper, path: folder + "/" + proper) else { throw Self.unknown }
        self = zone
    }

    /// Reads a value of `TZ` as the C library does: a name, a file or a POSIX rule, and UTC failing those.
    init(variable: String?) {
        var text = variable ?? "/etc/localtime"
        if text.hasPrefix(":") { text.removeFirst() }
        if text.hasPrefix("/") {
            self = Zone(name: text, path: text) ?? .utc
        } else if let named = try? Zone(named: text) {
            self = named
        } else if let table = OffsetTable.following(rule: text) {
            self.init(name: text, history: table)
        } else {
            self = .utc
        }
    }

    private init?(name: String, path: String) {
        guard var file = TZif(path: path) else { return nil }
        let summer = file.removeSummerRule()
        guard let history = OffsetTable(file) else { return nil }
        self.init(name: name, history: history)
        if let summer, let table = OffsetTable.following(rule: summer.rule) { future = (table, summer.start) }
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
