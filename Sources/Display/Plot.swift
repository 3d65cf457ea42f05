import Documents
import Timekeeping

/// A number over time, drawn with box characters. Each value holds until the next point.
package struct Plot {
    private let points: [(time: Timestamp, value: Number?)]
    private let end: Timestamp
    private let lowest: Number
    private let highest: Number
    private let isRank: Bool

    /// The points are oldest first, and one without a value starts a gap. Nil if none has a value.
    /// Of a rank, the lowest number is the best, and is drawn at the top.
    package init?(points: [(time: Timestamp, value: Number?)], end: Timestamp, isRank: Bool = false) {
        let values = points.compactMap(\.value)
        guard let lowest = values.min(), let highest = values.max(), let last = points.last else { return nil }
        self.points = points
        self.end = max(end, last.time)
        self.lowest = lowest
        self.highest = highest
        self.isRank = isRank
    }

    package func lines(width: Int, height: Int, clock: LocalTime) -> [Line] {
        let height = lowest == highest ? 1 : max(height, 2)
        let labels = (0..<height).map { label(ofRow: $0, height: height) }
        let margin = labels.map(\.count).max() ?? 0
        let columns = strokes(columns: max(width - margin - 2, 2), height: height)
        let body = (0..<height).reversed().map { row in
            var drawn = columns.map { $0.character(inRow: row) }
            while drawn.last == " " { drawn.removeLast() }
            let axis = labels[row] + (labels[row].isEmpty ? " │" : " ┤")
            return Line([Span(spaces: margin - labels[row].count), Span(axis, .faint), Span(String(drawn), .accent)])
        }
        let from = clock.text(points[0].time)
        let to = clock.text(end)
        let gap = Span(spaces: max(columns.count - from.count - to.count, 1))
        return body + [
            Line([Span(spaces: margin + 1), Span("└" + String(repeating: "─", count: columns.count), .faint)]),
            Line([Span(spaces: margin + 2), Span(from, .faint), gap, Span(to, .faint)]),
        ]
    }

    /// `last 12.4, low 11.3, high 12.9, 14 points`
    package var summary: String { summary { $0.shortened(past: 40) } }

    func summary(writing text: (Number) -> String) -> String {
        let last = points.last?.value.map(text) ?? "absent"
        let (low, high) = (text(lowest), text(highest))
        let extremes = isRank ? "best \(low), worst \(high)" : "low \(low), high \(high)"
        return "last \(last), \(extremes), \(counted(points.count, "point"))"
    }

    /// Whether a pointer or a JSONPath, such as `/items/id=7/rank`, leads to a place in a chart.
    package static func showsRank(at path: String) -> Bool {
        let names = path.split { "/$.[]'\"".contains($0) }
        return names.last == "rank" || (names.first == "items" && names.last == "peak")
    }

    private var bottom: Number { isRank ? highest : lowest }
    private var top: Number { isRank ? lowest : highest }

    /// Only the extremes are labelled, as they are the only rows that stand for a value the feed really had.
    private func label(ofRow row: Int, height: Int) -> String {
        guard row == 0 || row == height - 1 else { return "" }
        let value = row == 0 ? bottom : top
        return value.short
    }

    private func strokes(columns: Int, height: Int) -> [Stroke] {
        let start = points[0].time
        let span = Double(max((end - start).milliseconds, 1))
        var pending = points[...]
        var row: Int?
        return (1...columns).map { column in
            var stroke = Stroke(entry: row)
            let edge = column == columns ? .infinity : span * Double(column) / Double(columns)
            while let point = pending.first, Double((point.time - start).milliseconds) < edge {
                stroke.visit(point.value.map { level(of: $0, from: bottom, to: top, levels: height) })
                pending.removeFirst()
            }
            row = stroke.exit
            return stroke
        }
    }
}

/// What the line does within one column. It covers every row visited, so a spike shows however many points share it.
private struct Stroke {
    private let entry: Int?
    private(set) var exit: Int?
    private var rows: ClosedRange<Int>?

    init(entry: Int?) {
        self.entry = entry
        visit(entry)
    }

    mutating func visit(_ row: Int?) {
        exit = row
        if let row { rows = min(row, rows?.lowerBound ?? row)...max(row, rows?.upperBound ?? row) }
    }

    func character(inRow row: Int) -> Character {
        guard let rows, rows.contains(row) else { return " " }
        let arms = [row == entry, row == exit, row < rows.upperBound, row > rows.lowerBound]  // left, right, up, down
        return Self.shapes[arms.reduce(0) { $0 * 2 + ($1 ? 1 : 0) }]
    }

    private static let shapes = Array("·╷╵│─╭╰├─╮╯┤─┬┴┼")
}

/// The values as a row of bars, from the lowest to the highest among them.
package func sparkline(_ values: [Number]) -> String {
    guard let lowest = values.min(), let highest = values.max() else { return "" }
    let bars = Array("▁▂▃▄▅▆▇█")
    return String(values.map { bars[level(of: $0, from: lowest, to: highest, levels: bars.count)] })
}

/// Exact, so that neither huge numbers nor tiny differences between them are lost.
func level(of value: Number, from lowest: Number, to highest: Number, levels: Int) -> Int {
    ((value - lowest) * Number(levels - 1)).divided(by: highest - lowest, places: 0)?.int ?? 0
}
