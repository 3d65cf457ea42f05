import Client
import Documents
import Timekeeping

/// A number over time, as SVG: axes, its unit, its levels, and the events that concern it.
package struct Picture {
    /// An event, as far as a picture shows it.
    package struct Mark {
        let time: Timestamp
        let summary: String
        /// The event's type.
        let type: String

        /// Nil for an event that is about other values.
        package init?(_ event: JSON, about filter: ChangeFilter) {
            guard let time = event["time"]?.timestamp, let type = event["type"]?.string else { return nil }
            guard type != "initial", type != "changed" || filter.admitsAny(of: event) else { return nil }
            self.time = time
            self.type = type
            summary = event["summary"]?.string ?? ""
        }
    }

    /// Colours for light and dark. A page that holds pictures must have these rules too.
    package static let style: Fragment = """
        .plot { font: 12px system-ui, sans-serif; }
        .plot .paper { fill: #fff; }
        .plot text { fill: #5b6472; }
        .plot .heading { fill: #1a202a; font-size: 16px; font-weight: 600; }
        .plot .grid { stroke: #e4e7ec; }
        .plot .curve { fill: none; stroke: #2563eb; stroke-width: 1.8; stroke-linejoin: round; }
        .plot .level { stroke: #b45309; stroke-dasharray: 5 4; }
        .plot .level-label { fill: #b45309; stroke: #fff; stroke-width: 4; paint-order: stroke; }
        .plot .changed { fill: #fff; stroke: #2563eb; stroke-width: 1.5; }
        .plot .alert, .plot .failed { fill: #c62828; stroke: #c62828; }
        .plot .resolved, .plot .recovered { fill: #15803d; stroke: #15803d; }
        .plot .moment { stroke-opacity: 0.35; }
        @media (prefers-color-scheme: dark) {
          .plot .paper { fill: #171b22; }
          .plot text { fill: #9aa4b2; }
          .plot .heading { fill: #e6e9ee; }
          .plot .grid { stroke: #2a303b; }
          .plot .curve { stroke: #6ea8fe; }
          .plot .level { stroke: #f0b34e; }
          .plot .level-label { fill: #f0b34e; stroke: #171b22; }
          .plot .changed { fill: #171b22; stroke: #6ea8fe; }
          .plot .alert, .plot .failed { fill: #ff8a80; stroke: #ff8a80; }
          .plot .resolved, .plot .recovered { fill: #5fd38d; stroke: #5fd38d; }
        }
        """

    /// Marks that are closer than this would hide one another.
    private static let markSpacing = 9.0

    private let curve: Curve
    private let marks: [Mark]
    private let plot: Plot
    private let axis: ValueAxis
    private let levels: [Number]
    private let isRank: Bool
    private let start: Timestamp
    private let end: Timestamp
    private let clock: LocalTime

    /// Nil if the curve never has a value.
    package init?(_ curve: Curve, marks: [Mark] = [], end: Timestamp, clock: LocalTime) {
        isRank = Plot.showsRank(at: curve.path)
        let values = curve.points.compactMap(\.value)
        guard let plot = Plot(points: curve.points, end: end, isRank: isRank), let first = curve.points.first,
            let last = curve.points.last, let lowest = values.min(), let highest = values.max()
        else { return nil }
        self.curve = curve
        self.plot = plot
        self.clock = clock
        self.end = max(end, last.time, first.time + .seconds(1))
        start = first.time
        self.marks = marks.filter { $0.time >= first.time && $0.time <= max(end, last.time) }
            .sorted { $0.time < $1.time }
        // A level that is far away would flatten the curve.
        let reach = (highest - lowest) * 2
        let near = curve.levels.filter { lowest == highest || ($0 >= lowest - reach && $0 <= highest + reach) }
        levels = near
        var low = (near + [lowest]).min() ?? lowest
        var high = (near + [highest]).max() ?? highest
        let isWhole = values.allSatisfy { $0.int != nil }
        if low == high {
            // A flat line gets room in proportion to its value.
            let tenth = Number("1e\(low.power - 1)") ?? 1
            let room = isWhole ? max(tenth, 1) : tenth
            low = isRank ? low : low - room
            high = high + (isRank ? 1 : room)
        }
        axis = ValueAxis(from: low, to: high, isWhole: isWhole)
    }

    /// `last 12.4, low 11.3, high 12.9, 14 points`, and the levels that are out of sight.
    package var summary: String {
        let far = curve.levels.filter { !levels.contains($0) }.prefix(4).map(\.short)
        let rest = far.isEmpty ? "" : "; off the scale: level \(far.joined(separator: ", "))"
        return plot.summary(writing: \.short) + (curve.isThinned ? ", thinned" : "") + rest
    }

    /// A whole file.
    package func document(title: String) -> Fragment {
        let heading = Span(title + (curve.unit.map { ", \($0)" } ?? "")).truncated(to: 80).text
        return """
            <svg xmlns="http://www.w3.org/2000/svg" class="plot" width="800" height="400" viewBox="0 0 800 400" \
            role="img">
            <title>\(heading)</title>
            <style>
            \(Self.style)
            </style>
            <rect class="paper" width="800" height="400"/>
            <text class="heading" x="20" y="30">\(heading)</text>
            <text x="20" y="50">\(summary)</text>
            <text x="780" y="388" text-anchor="end">\(clock.text(start)) to \(clock.text(end))</text>
            \(content(in: Area(left: 20 + labelWidth, right: 780, top: 74, bottom: 345)))
            </svg>
            """
    }

    /// For a page, which gives it a heading and its `style`.
    package var element: Fragment {
        """
        <svg class="plot" viewBox="0 0 480 220" role="img" aria-label="\(summary)">\
        \(content(in: Area(left: labelWidth, right: 472, top: 14, bottom: 194)))</svg>
        """
    }

    /// The curve alone, to be stretched to any size.
    package var sparkline: Fragment {
        """
        <svg class="plot spark" viewBox="0 0 200 40" preserveAspectRatio="none" role="img" aria-label="\(summary)">\
        \(line(in: Area(left: 0, right: 200, top: 2, bottom: 38)))</svg>
        """
    }

    // MARK: Drawing

    private struct Area {
        let left: Double
        let right: Double
        let top: Double
        let bottom: Double
    }

    private var labelWidth: Double { Double(axis.labels.map(\.count).max() ?? 0) * 8.5 + 10 }

    private func x(_ time: Timestamp, in area: Area) -> Double {
        area.left + (area.right - area.left) * Double((time - start).milliseconds) / Double((end - start).milliseconds)
    }

    private func y(_ value: Number, in area: Area) -> Double {
        let share = axis.share(of: value)
        return area.bottom - (area.bottom - area.top) * (isRank ? 1 - share : share)
    }

    private func content(in area: Area) -> Fragment {
        let rows = zip(axis.ticks, axis.labels).map { tick, label -> Fragment in
            let y = y(tick, in: area)
            return """
                <path class="grid" d="M\(area.left) \(y)H\(area.right)"/>\
                \(if: !isRank || tick > 0, "<text x='\(area.left - 8)' y='\(y + 4)' text-anchor='end'>\(label)</text>")
                """
        }
        let count = Int((area.right - area.left) / 75)
        let columns = clock.ticks(from: start, to: end, atMost: max(count, 2)).map { time, label -> Fragment in
            let x = x(time, in: area)
            let anchor = x > area.right - 24 ? "end" : "middle"
            return """
                <path class="grid" d="M\(x) \(area.top)V\(area.bottom + 4)"/>\
                <text x="\(x)" y="\(area.bottom + 19)" text-anchor="\(anchor)">\(label)</text>
                """
        }
        let levels = levels.map { level -> Fragment in
            let y = y(level, in: area)
            return """
                <path class="level" d="M\(area.left) \(y)H\(area.right)"/>\
                <text class="level-label" x="\(area.left + 4)" y="\(y - 4)">level \(level.short)</text>
                """
        }
        return "\(each: rows)\(each: columns)\(line(in: area))\(each: levels)\(each: marks(in: area))"
    }

    /// Each value holds until the next. Of many points in one column, the extremes and the last are drawn.
    private func line(in area: Area) -> Fragment {
        var commands: [Fragment] = []
        var isDrawing = false
        var rest = curve.points[...]
        while let first = rest.first {
            let x = x(first.time, in: area)
            let column = rest.prefix { self.x($0.time, in: area) < x + 1 }
            rest.removeFirst(column.count)
            let values = column.compactMap(\.value)
            if isDrawing { commands.append("H\(x)") }
            let extremes = values.count > 1 ? [values.min(), values.max()] : []
            for value in (extremes + [values.last]).compactMap(\.self) {
                commands.append(isDrawing ? "V\(y(value, in: area))" : "M\(x) \(y(value, in: area))")
                isDrawing = true
            }
            isDrawing = column.last?.value != nil
        }
        if isDrawing { commands.append("H\(area.right)") }
        return "<path class='curve' d='\(each: commands)'/>"
    }

    /// A ring on the curve for a reported change, and a flag for an alert or an outage.
    private func marks(in area: Area) -> [Fragment] {
        var lastPlace: [String: Double] = [:]
        var points = curve.points[...]
        var value: Number?
        return marks.compactMap { mark -> Fragment? in
            let x = x(mark.time, in: area)
            if let last = lastPlace[mark.type], x - last < Self.markSpacing { return nil }
            lastPlace[mark.type] = x
            let title: Fragment = "<title>\(clock.text(mark.time)) \(mark.summary)</title>"
            guard mark.type == "changed" else {
                return """
                    <g class="\(mark.type)">\(title)<path class="moment" d="M\(x) \(area.top)V\(area.bottom)"/>\
                    <path d="M\(x) \(area.top)l-4 -7h8z"/></g>
                    """
            }
            while let point = points.first, point.time <= mark.time {
                value = point.value
                points.removeFirst()
            }
            let y = value.map { self.y($0, in: area) } ?? area.bottom
            return "<circle class='changed' cx='\(x)' cy='\(y)' r='3'>\(title)</circle>"
        }
    }
}
