import CCctz

/// A zone's offsets from UTC over time, which cctz looks up. Times and offsets are in seconds.
///
/// It is `Sendable` because cctz's zones never change, and may be read from any thread.
final class OffsetTable: @unchecked Sendable {
    private let zone: OpaquePointer

    /// Nil if cctz refuses the file.
    init?(_ file: TZif) {
        guard let zone = cctz_load(file.bytes, file.bytes.count) else { return nil }
        self.zone = zone
    }

    deinit { cctz_destroy(zone) }

    func offset(at moment: Int64) -> Int64 { cctz_offset(zone, moment) }

    func firstMoment(reaching clock: Int64) -> Int64 { cctz_first_moment(zone, clock) }
}

extension OffsetTable {
    /// Follows a POSIX rule, such as `CET-1CEST,M3.5.0,M10.5.0/3`. Nil if it is not one.
    ///
    /// cctz takes a rule only at the end of a file, which must list one year's clock changes in their order.
    static func following(rule: String) -> OffsetTable? {
        var scanner = Scanner(rule)
        guard scanner.skipZoneName(), let standard = scanner.zoneOffset() else { return nil }
        if scanner.isAtEnd { return OffsetTable(TZif(seasons: [.init(offset: standard, isSummer: false)], rule: "")) }
        guard scanner.skipZoneName() else { return nil }
        let winter = TZif.Season(offset: standard, isSummer: false)
        let summer = TZif.Season(offset: scanner.zoneOffset() ?? standard + 3600, isSummer: true)
        // With no dates the C library takes those of the United States.
        let datedRule = scanner.isAtEnd ? rule + ",M3.2.0,M11.1.0" : rule
        // cctz refuses the order that contradicts the rule.
        let northern = OffsetTable(TZif(seasons: [summer, winter], rule: datedRule))
        return northern ?? OffsetTable(TZif(seasons: [winter, summer], rule: datedRule))
    }
}

extension Scanner {
    /// Skips `CET` or `<+0530>`.
    fileprivate mutating func skipZoneName() -> Bool {
        guard take("<") else { return letters().count >= 3 }
        let name = take(while: { $0 != UInt8(ascii: ">") })
        return !name.isEmpty && take(">")
    }

    /// Takes `[+-]hours[:minutes[:seconds]]` west of UTC, and gives seconds east of it.
    fileprivate mutating func zoneOffset() -> Int? {
        let sign = sign() ?? 1
        guard let hours = number(width: 1...3) else { return nil }
        var west = hours * 3600
        for unit in [60, 1] where take(":") {
            guard let count = number(width: 1...2) else { return nil }
            west += count * unit
        }
        return -sign * west
    }
}
