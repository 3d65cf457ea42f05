import Timekeeping

/// The values that one path has had, each with the time when it gave way to the next.
///
/// They are kept in blocks with their totals. So a copy is cheap, and the greatest of 3,000 takes about 100 steps.
struct Trail: Sendable {
    static let limits = "over 200,000 values or 8 MiB"
    private static let mostValues = 200_000
    private static let mostBytes = 8 << 20
    private static let blockSize = 64

    /// Values in the order of time, as one text.
    private struct Values: Sendable {
        private(set) var ends: [Timestamp] = []
        private(set) var text: [UInt8] = []
        /// Where each value starts in `text`.
        private var starts: [UInt32] = []

        mutating func append(_ value: JSON, until end: Timestamp) {
            ends.append(end)
            starts.append(UInt32(truncatingIfNeeded: text.count))
            value.append(to: &text)
        }

        func forEach(since start: Timestamp, _ visit: (JSON) -> Void) {
            for index in ends.indices where ends[index] > start {
                let end = index + 1 < starts.count ? Int(starts[index + 1]) : text.count
                visit(JSON(text: text, index: nil, range: Int(starts[index])..<end))
            }
        }
    }

    private final class Block: Sendable {
        let values: Values
        let first: Timestamp
        let last: Timestamp
        let tallies: [Tally]

        init(_ values: Values, last: Timestamp) {
            var tallies = Aggregate.allCases.map(Tally.init)
            values.forEach(since: Timestamp(milliseconds: .min)) { value in
                for index in tallies.indices { tallies[index].add(value) }
            }
            self.values = values
            self.tallies = tallies
            self.last = last
            first = values.ends.first ?? last
        }
    }

    private var blocks: [Block] = []
    private var blockBytes = 0
    private var newest = Values()
    /// A list of what the path matches now.
    private var present: JSON = []
    /// The end of the last value that had to be dropped for want of room.
    private var lostThrough: Timestamp?

    /// What going through it once costs.
    var workUnits: Int { blocks.count + 2 * Self.blockSize + blockBytes / 1024 }

    func isWhole(since start: Timestamp) -> Bool { lostThrough.map { $0 <= start } ?? true }

    /// From `time` on, the path matches the items of `matches`.
    mutating func note(_ matches: JSON, at time: Timestamp) {
        guard !matches.isIdentical(to: present), matches != present else { return }
        // The order of time holds, even if the clock steps back.
        let end = max(time, newest.ends.last ?? blocks.last?.last ?? time)
        for value in present.eachElement {
            newest.append(value, until: end)
            if newest.ends.count == Self.blockSize || newest.text.count > Self.mostBytes / 64 { closeBlock(at: end) }
        }
        present = matches
    }

    /// Frees the blocks that hold nothing after `start`.
    mutating func forget(through start: Timestamp) {
        while let oldest = blocks.first, oldest.last <= start { dropOldestBlock() }
    }

    /// When the oldest value that was still held after `start` gave way.
    func firstEnd(after start: Timestamp) -> Timestamp? {
        let values = blocks.first { $0.last > start }?.values ?? newest
        return values.ends.first { $0 > start }
    }

    func values(since start: Timestamp) -> [JSON] {
        var found: [JSON] = []
        for values in blocks.map(\.values) + [newest] { values.forEach(since: start) { found.append($0) } }
        return found
    }

    func add(to tally: inout Tally, since start: Timestamp) {
        for block in blocks {
            if block.first > start, let total = block.tallies.first(where: { $0.aggregate == tally.aggregate }) {
                tally.add(total)
            } else {
                block.values.forEach(since: start) { tally.add($0) }
            }
        }
        newest.forEach(since: start) { tally.add($0) }
    }

    private mutating func closeBlock(at end: Timestamp) {
        blocks.append(Block(newest, last: end))
        blockBytes += newest.text.count
        newest = Values()
        while blocks.count * Self.blockSize > Self.mostValues || blockBytes > Self.mostBytes {
            lostThrough = dropOldestBlock().last
        }
    }

    @discardableResult
    private mutating func dropOldestBlock() -> Block {
        let block = blocks.removeFirst()
        blockBytes -= block.values.text.count
        return block
    }
}
