import Documents
import Timekeeping

/// A version's row, as any store gives it back.
struct StoredVersion {
    let time: Timestamp
    let baseTime: Timestamp
    let spent: Int64
    let checksum: Int64
    let delta: [UInt8]
}

/// The row of one layer of a base.
struct StoredLayer {
    let stored: [UInt8]
    /// The time of the layer below. Nil for the lowest.
    let parent: Timestamp?
}

extension StoreReader {
    typealias LayerReader = (Timestamp) throws(StoreError) -> StoredLayer?

    /// Puts a version together and checks it. Layers that it shares with an `earlier` one are not read again.
    func version(_ row: StoredVersion, of feed: String, earlier: Version?, layer: LayerReader) throws(StoreError)
        -> Version
    {
        guard let base = try base(at: row.baseTime, earlier: earlier?.base, layer: layer),
            let bytes = Delta.decode(row.delta, against: base.text), Digest(of: bytes).checksum == row.checksum
        else { throw damage(to: "a snapshot of \(feed) fails its checksum") }
        return Version(time: row.time, data: JSON(trusted: bytes), base: base, spent: Int(Int32(clamping: row.spent)))
    }

    /// Nil if it is damaged.
    private func base(at time: Timestamp, earlier: Base?, layer: LayerReader) throws(StoreError) -> Base? {
        if earlier?.time == time { return earlier }
        var fromTheTop: [Base.Layer] = []
        var next: Timestamp? = time
        while let wanted = next {
            if let layers = earlier?.layers, let shared = layers.firstIndex(where: { $0.time == wanted }) {
                fromTheTop += layers[...shared].reversed()
                break
            }
            guard let row = try layer(wanted) else { return nil }
            if let parent = row.parent, parent >= wanted { return nil }
            fromTheTop.append(Base.Layer(time: wanted, stored: row.stored))
            next = row.parent
        }
        return Base(layers: fromTheTop.reversed())
    }
}

extension Version {
    /// The moves that `Write.redateVersions` makes of `times`, which are newest first. The oldest move comes first, so
    /// that none lands on a version that has yet to move.
    static func moves(of times: [Timestamp], from start: Timestamp, back shift: Duration, newest: Timestamp)
        -> [(old: Timestamp, new: Timestamp)]
    {
        var moves: [(old: Timestamp, new: Timestamp)] = []
        for old in times {
            let wanted = old >= start ? old - shift : old
            let new = moves.last.map { min(wanted, $0.new - .milliseconds(1)) } ?? newest
            if new == old { break }
            moves.append((old, new))
        }
        return moves.reversed()
    }
}
