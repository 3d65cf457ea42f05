/// One of the five fields of a cron expression: lists of values, ranges and steps.
struct CronField {
    /// A set of numbers below 64.
    struct Values: Sendable {
        fileprivate var bits: UInt64 = 0

        func contains(_ value: Int) -> Bool {
            (bits >> value) & 1 == 1
        }

        func first(from start: Int) -> Int? {
            let rest = bits >> start
            return rest == 0 ? nil : start + rest.trailingZeroBitCount
        }
    }

    private let label: String
    private let range: ClosedRange<Int>
    private let names: [String]

    static let minute = CronField(label: "minute", range: 0...59, names: [])
    static let hour = CronField(label: "hour", range: 0...23, names: [])
    static let day = CronField(label: "day", range: 1...31, names: [])
    static let month = CronField(label: "month", range: 1...12, names: CivilTime.monthNames)
    /// Sunday is both 0 and 7.
    static let weekday = CronField(
        label: "weekday", range: 0...7,
        names: ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"])

    func values(_ text: Substring) throws(TimeError) -> Values {
        var values = Values()
        for item in text.split(separator: ",", omittingEmptySubsequences: false) {
            let parts = item.split(separator: "/", maxSplits: 1, omittingEmptySubsequences: false)
            let span = try span(parts[0], hasStep: parts.count == 2)
            let step = parts.count == 2 ? try step(parts[1]) : 1
            for value in stride(from: span.lowerBound, through: span.upperBound, by: step) {
                values.bits |= 1 << value
            }
        }
        return values
    }

    private func span(_ text: Substring, hasStep: Bool) throws(TimeError) -> ClosedRange<Int> {
        if text == "*" { return range }
        let ends = text.split(separator: "-", maxSplits: 1, omittingEmptySubsequences: false)
        let first = try value(ends[0])
        guard ends.count == 2 else { return first...(hasStep ? range.upperBound : first) }
        var last = try value(ends[1])
        // "sat-sun" ends on the later of Sunday's two numbers.
        if last == 0, first > 0, names.count > 1, names.first == names.last { last = range.upperBound }
        guard first <= last else {
            throw TimeError(
                "the \(label) range \(text) runs backwards: write \(first)-\(range.upperBound),"
                    + "\(range.lowerBound)-\(last)")
        }
        return first...last
    }

    private func value(_ text: Substring) throws(TimeError) -> Int {
        if text.utf8.allSatisfy(\.isDigit), let number = Int(text), range.contains(number) { return number }
        if text.count >= 3, let index = names.firstIndex(where: { $0.hasPrefix(text) }) {
            return range.lowerBound + index
        }
        let orName = names.first.map { ", or a name such as \($0.prefix(3))" } ?? ""
        let found = String(text.prefix(20)).debugDescription
        throw TimeError("the \(label) is from \(range.lowerBound) to \(range.upperBound)\(orName), not \(found)")
    }

    /// A step past the field's end would quietly mean something else: `*/90` fires hourly.
    private func step(_ text: Substring) throws(TimeError) -> Int {
        guard let step = Int(text), (1...range.count).contains(step) else {
            throw TimeError("a step of the \(label) is from 1 to \(range.count)")
        }
        return step
    }
}
