import Timekeeping

/// The text that versions are deltas against. It is stored as a full copy, and layers of deltas on top of that.
///
/// Each layer is at most half the size of the one below, so there are few of them. A change is written again only when
/// its layer is merged into a lower one, and the full copy only once half of it has changed.
struct Base: Sendable {
    struct Layer: Sendable {
        /// That of the version which made it.
        let time: Timestamp
        /// The lowest layer's is the text itself. Any other's is a delta against the text of those below.
        let stored: [UInt8]
    }

    /// From the lowest up. Never empty.
    let layers: [Layer]
    let text: [UInt8]

    var time: Timestamp { layers[layers.count - 1].time }
}

extension Base {
    init(copyOf text: [UInt8], at time: Timestamp) {
        self.init(layers: [Layer(time: time, stored: text)], text: text)
    }

    /// Nil if there is no layer, or one is damaged.
    init?(layers: [Layer]) {
        guard var text = layers.first?.stored else { return nil }
        for layer in layers.dropFirst() {
            guard let next = Delta.decode(layer.stored, against: text) else { return nil }
            text = next
        }
        self.init(layers: layers, text: text)
    }

    /// A base for `newText`, which shares what it can with this one. `delta` gives `newText` from this one's text.
    func advanced(to newText: [UInt8], delta: [UInt8], at time: Timestamp) -> Base {
        var kept = layers
        var delta = delta
        while let top = kept.last, delta.count * 2 > top.stored.count {
            kept.removeLast()
            guard let lower = Base(layers: kept) else { return Base(copyOf: newText, at: time) }
            delta = Delta.encode(newText, against: lower.text)
        }
        return Base(layers: kept + [Layer(time: time, stored: delta)], text: newText)
    }
}
