import Documents
import Timekeeping

/// Finds the timestamps, timings and row numbers that move when nothing else does.
final class NoiseSurvey: ComparisonObserver {
    /// How the values at one shape have behaved.
    private struct Behaviour {
        var shape: Shape
        /// Nil once a change there has looked like news.
        var noise: Noise?
        /// In how many comparisons most of the values there moved.
        var sweeps = 0
        /// How often one moved with no news beside it: in its record, or outside any list in all the data.
        var loneMoves = 0
        /// The records in which it moved in this comparison, by path. The whole data has the empty path.
        var records: [String] = []
        /// In how many comparisons in a row, from the first, a value there changed.
        var streak = 0
    }

    private static let maxShapes = 1000

    private let comparison: Comparison
    private let keys: KeySurvey
    private var order: [[String]] = []
    private var behaviours: [[String]: Behaviour] = [:]
    private var comparisons = 0
    /// The records with news in this comparison.
    private var recordsWithNews: Set<String> = []
    /// Whether the data has had news, or holds a value that could be news.
    private var hasSubstance = false

    init(comparison: Comparison, keys: KeySurvey) {
        self.comparison = comparison
        self.keys = keys
    }

    var findings: [(shape: Shape, noise: Noise)] {
        guard hasSubstance else { return [] }
        return order.compactMap { behaviours[$0] }.compactMap { behaviour in
            guard let noise = behaviour.noise, behaviour.loneMoves > 0 else { return nil }
            let isConstant = 5 * behaviour.sweeps >= 4 * comparisons
            let isNoise =
                switch noise {
                case .rowNumber: true
                case .clock, .timing: isConstant || behaviour.loneMoves >= 2
                case .requestID: isConstant
                case .time: isConstant && comparisons >= 2
                }
            return isNoise ? (behaviour.shape, noise) : nil
        }
    }

    /// The places that look like news but changed in every version. Beside one, nothing can be seen to move alone.
    var restless: [Shape] {
        guard comparisons >= 3 else { return [] }
        return order.compactMap { behaviours[$0] }.filter { $0.noise == nil && $0.streak == comparisons }.map(\.shape)
    }

    func comparing(_ old: Site, with new: Site, at trail: [Crumb]) {}

    func found(_ change: Change, at trail: [Crumb]) {
        let shape = Shape(trail)
        var noise: Noise?
        if case .member = trail.last, let name = shape.names.last(where: { $0 != "#text" }) {
            noise = Noise(change, name: name)
        }
        if noise == .rowNumber, !keys.numbersRows(shape) { noise = nil }
        // A time that steps back is no clock.
        if noise == .time, let old = change.old?.instant, let new = change.new?.instant, new < old { noise = nil }

        let records = Self.records(along: trail)
        let names = shape.names
        defer {
            if change.op == .changed, behaviours[names]?.streak == comparisons { behaviours[names]?.streak += 1 }
        }
        if noise == nil {
            recordsWithNews.formUnion(records)
            recordsWithNews.insert("")
            hasSubstance = true
            if change.op == .changed || change.op == .crossed { update(names, shape) { $0.noise = nil } }
            return
        }
        update(names, shape, firstSeenAs: noise) { behaviour in
            behaviour.records.append(records.last ?? "")
            if shape.steps.count > behaviour.shape.steps.count { behaviour.shape = shape }
        }
    }

    /// Ends one comparison, whose new data this is.
    func finish(data: JSON) throws(PollError) {
        comparisons += 1
        var movedCount = 0
        for names in order {
            guard var behaviour = behaviours[names], !behaviour.records.isEmpty else { continue }
            if behaviour.noise != nil, let path = behaviour.shape.path {
                let count = try comparison.values(of: path, in: data).count
                if 2 * behaviour.records.count > count { behaviour.sweeps += 1 }
                behaviour.loneMoves += behaviour.records.count { !recordsWithNews.contains($0) }
            }
            movedCount += behaviour.records.count
            behaviour.records = []
            behaviours[names] = behaviour
        }
        recordsWithNews = []
        // Where a time is all there is, it is what the feed is watched for.
        hasSubstance = hasSubstance || data.valueCount > movedCount
    }

    private func update(
        _ names: [String], _ shape: Shape, firstSeenAs noise: Noise? = nil, _ edit: (inout Behaviour) -> Void
    ) {
        if behaviours[names] == nil {
            guard order.count < Self.maxShapes else { return }
            order.append(names)
        }
        edit(&behaviours[names, default: Behaviour(shape: shape, noise: noise)])
    }

    /// The path of each list item on the way, from the outermost.
    private static func records(along trail: [Crumb]) -> [String] {
        var path = ""
        var records: [String] = []
        for crumb in trail.dropLast() {
            path += "/" + crumb.segment
            if case .member = crumb { continue }
            records.append(path)
        }
        return records
    }
}

extension JSON {
    /// A time as a number that sorts, if it can be read.
    fileprivate var instant: Double? {
        numeric?.double ?? string.flatMap { Timestamp(lenient: $0) }.map { Double($0.milliseconds) }
    }

    /// How many values it holds that hold no others.
    fileprivate var valueCount: Int {
        let inside = eachElement.reduce(0) { $0 + $1.valueCount } + eachMember.reduce(0) { $0 + $1.value.valueCount }
        return Swift.max(inside, 1)
    }
}
