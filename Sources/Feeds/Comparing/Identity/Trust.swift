import Documents

/// How likely a member is to identify its records, going by its name and the look of its values. The least is first.
enum Trust: Comparable {
    /// Also a text that is expected to change.
    case number
    case time
    case version
    case text
    /// Long whole numbers that lie close together, as those handed out in turn do; or a short `num`.
    case serial
    /// The id of a row, a request or an owner.
    case weakID
    case code
    case name
    case id

    /// Nil for a member that never identifies anything.
    init?(_ column: RecordSample.Column) {
        let values = Array(column.values.joined()).spread(count: 4)
        let looks = values.compactMap(ValueHint.init)
        guard !looks.isEmpty, !column.numbersRows else { return nil }
        guard !column.allowsDrift || column.hint == .id else { return nil }
        let isNumeric = looks.allSatisfy { $0 == .whole || $0 == .fraction }
        let isTime = looks.allSatisfy { $0 == .time }
        // Without a name, nothing tells a number that identifies from one that measures.
        guard !isNumeric || !column.isCell else { return nil }
        // In quotes, "4.10" may be the number of a section.
        let isQuotedID = column.hint == .id && values.allSatisfy { $0.kind == .string }
        guard !isNumeric || !looks.contains(.fraction) || isQuotedID else { return nil }

        switch column.hint {
        case .clock: return nil
        case .id: self = .id
        case .rowID, .requestID, .ownerID: self = .weakID
        case .counter, .state: self = .number
        case .version: self = isNumeric ? .number : .version
        case .numeral where isNumeric:
            let isLong = values.allSatisfy { $0.plainText.utf8.count >= 5 }
            self = isLong ? .code : .serial
        case .time where isNumeric || isTime: self = .time
        case .name where !isTime: self = isNumeric ? .text : .name
        case .name, .time, .numeral, .unknown:
            if isNumeric {
                self = Self.areSerials(column) ? .serial : .number
            } else if isTime {
                self = .time
            } else {
                self = looks.allSatisfy { $0 == .code } ? .code : .text
            }
        }
    }

    private static func areSerials(_ column: RecordSample.Column) -> Bool {
        guard column.values.contains(where: { $0.count >= 2 }) else { return false }
        let numbers = column.values.joined().compactMap { $0.byteCount < 20 ? $0.numeric?.int : nil }
        // From a billion up, they are more likely times.
        guard let least = numbers.min(), let greatest = numbers.max(), least >= 10_000, greatest < 1_000_000_000
        else { return false }
        return greatest - least < least / 50
    }
}
