/// Two lists with each distinct item replaced by a small number, from 0.
struct Symbols {
    let old: [Int32]
    let new: [Int32]
    private let numbering: Numbering

    var count: Int { numbering.hashes.count }

    init(old: [UInt64], new: [UInt64]) {
        var numbering = Numbering()
        self.old = old.map { numbering.number(for: $0) }
        self.new = new.map { numbering.number(for: $0) }
        self.numbering = numbering
    }

    subscript(hash: UInt64) -> Int? { numbering[hash] }

    /// Gives each new item that has no origin yet the first equal old item that is not yet taken.
    func pairEquals(into origins: inout Origins) {
        var isTaken = [Bool](repeating: false, count: old.count)
        for case let origin? in origins { isTaken[origin] = true }
        var first = Origins(count: count)
        var following = Origins(count: old.count)
        for position in old.indices.reversed() where !isTaken[position] {
            let symbol = Int(old[position])
            following[position] = first[symbol]
            first[symbol] = position
        }
        for position in new.indices where origins[position] == nil {
            let symbol = Int(new[position])
            guard let origin = first[symbol] else { continue }
            origins[position] = origin
            first[symbol] = following[origin]
        }
    }
}

/// Numbers hashes in the order in which they come. A `Dictionary` would hash them again, and take twice the room.
private struct Numbering {
    private(set) var hashes: [UInt64] = []
    /// An open-addressed table of positions in `hashes`. Its size is a power of two, and it is at most half full.
    private var slots = Origins(count: 16)

    subscript(hash: UInt64) -> Int? { slots[slot(for: hash)] }

    mutating func number(for hash: UInt64) -> Int32 {
        let slot = slot(for: hash)
        if let known = slots[slot] { return Int32(known) }
        slots[slot] = hashes.count
        hashes.append(hash)
        if 2 * hashes.count > slots.count { grow() }
        return Int32(hashes.count - 1)
    }

    private mutating func grow() {
        slots = Origins(count: 4 * slots.count)
        for (number, hash) in hashes.enumerated() { slots[slot(for: hash)] = number }
    }

    /// Where the hash is, or would go. Hashes have a random seed, so no document can make them crowd together.
    private func slot(for hash: UInt64) -> Int {
        let mask = slots.count - 1
        var slot = Int(truncatingIfNeeded: hash) & mask
        while let number = slots[slot], hashes[number] != hash { slot = (slot + 1) & mask }
        return slot
    }
}
