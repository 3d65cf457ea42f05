import Glibc

/// A zone's offsets from UTC over time, as a TZif file (RFC 8536) gives them. Times and offsets are in seconds.
struct ZoneFile: Sendable {
    private var firstOffset: Int64 = 0
    private var transitions: [(time: Int64, offset: Int64)] = []
    /// Holds from the last transition on.
    private var rule: ZoneRule?

    init(rule: ZoneRule) {
        self.rule = rule
    }

    func offset(at time: Int64) -> Int64 {
        var passed = 0
        var limit = transitions.count
        while passed < limit {
            let middle = (passed + limit) / 2
            if transitions[middle].time <= time { passed = middle + 1 } else { limit = middle }
        }
        if passed == transitions.count, let rule { return rule.offset(at: time) }
        return passed == 0 ? firstOffset : transitions[passed - 1].offset
    }
}

extension ZoneFile {
    private static let largestFile = 64 * 1024

    init?(path: String) {
        guard let file = fopen(path, "rbe") else { return nil }
        defer { fclose(file) }
        var bytes = [UInt8](repeating: 0, count: Self.largestFile)
        let count = fread(&bytes, 1, Self.largestFile, file)
        self.init(bytes: bytes[..<count])
    }

    init?(bytes: ArraySlice<UInt8>) {
        var rest = bytes
        guard var block = Block(&rest, timeSize: 4) else { return nil }
        // From version 2 on, the data comes a second time with 64-bit times, and then the rule.
        if block.version != 0 {
            guard let wide = Block(&rest, timeSize: 8) else { return nil }
            block = wide
            rule = ZoneRule(String(decoding: rest.filter { $0 != UInt8(ascii: "\n") }, as: UTF8.self))
        }
        guard let first = block.offsets.first, block.types.allSatisfy(block.offsets.indices.contains) else {
            return nil
        }
        firstOffset = first
        transitions = zip(block.times, block.types).map { ($0, block.offsets[$1]) }
    }
}

/// A TZif header and the data that it describes.
private struct Block {
    let version: UInt8
    let times: [Int64]
    let types: [Int]
    let offsets: [Int64]

    init?(_ bytes: inout ArraySlice<UInt8>, timeSize: Int) {
        guard bytes.count >= 44, bytes.starts(with: "TZif".utf8) else { return nil }
        version = bytes[bytes.startIndex + 4]
        bytes.removeFirst(20)
        let counts = (0..<6).map { _ in Int(bytes.takeSigned(size: 4)) }
        let (leapCount, timeCount, typeCount, nameBytes) = (counts[2], counts[3], counts[4], counts[5])
        let used: Int = timeCount * (timeSize + 1) + typeCount * 6
        let unused: Int = nameBytes + leapCount * (timeSize + 4) + counts[0] + counts[1]
        guard counts.allSatisfy({ $0 >= 0 }), bytes.count >= used + unused else { return nil }
        times = (0..<timeCount).map { _ in bytes.takeSigned(size: timeSize) }
        types = (0..<timeCount).map { _ in Int(bytes.removeFirst()) }
        offsets = (0..<typeCount).map { _ in
            let offset = bytes.takeSigned(size: 4)
            bytes.removeFirst(2)
            return offset
        }
        bytes.removeFirst(unused)
    }
}

extension ArraySlice<UInt8> {
    /// Takes a big-endian integer off the front.
    fileprivate mutating func takeSigned(size: Int) -> Int64 {
        var value = Int64(Int8(bitPattern: removeFirst()))
        for _ in 1..<size { value = value << 8 | Int64(removeFirst()) }
        return value
    }
}
