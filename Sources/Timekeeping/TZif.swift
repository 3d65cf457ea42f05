import Glibc

/// A zoneinfo file (RFC 8536) to hand to cctz. It lists a zone's clock changes, and ends in a rule for later years.
struct TZif {
    private static let largestFile = 64 << 10
    private static let headerSize = 44
    private static let newline = UInt8(ascii: "\n")

    /// Where a header and its data lie in the file.
    private struct Block {
        let leapSecondCount: Range<Int>
        let leapSeconds: Range<Int>
        let end: Int
        /// The moment of the last clock change that it lists.
        let lastChange: Int64
    }

    private(set) var bytes: [UInt8]

    /// Nil unless there is a whole zoneinfo file at `path`.
    init?(path: String) {
        guard let file = fopen(path, "rbe") else { return nil }
        defer { fclose(file) }
        var buffer = [UInt8](repeating: 0, count: Self.largestFile)
        let count = fread(&buffer, 1, Self.largestFile, file)
        bytes = Array(buffer[..<count])
        guard let block = finalBlock else { return nil }
        // cctz refuses a file with leap seconds, as those under `right/` have. `Timestamp` does not count them.
        bytes.removeSubrange(block.leapSeconds)
        bytes.replaceSubrange(block.leapSecondCount, with: [0, 0, 0, 0])
    }

    /// Takes a rule for summer time off the file, and tells the moment from which it holds.
    mutating func removeSummerRule() -> (rule: String, start: Int64)? {
        guard let block = finalBlock else { return nil }
        let rule = String(decoding: bytes[block.end...].filter { $0 != Self.newline }, as: UTF8.self)
        guard rule.contains(",") else { return nil }
        bytes.replaceSubrange(block.end..., with: [Self.newline, Self.newline])
        return (rule, block.lastChange)
    }

    /// From version 2 on, the first block is followed by one with 64-bit times, which is the one that counts.
    private var finalBlock: Block? {
        guard let first = block(at: 0, timeSize: 4) else { return nil }
        let isVersion1 = bytes[4] == 0
        return isVersion1 ? first : block(at: first.end, timeSize: 8)
    }

    /// Nil if the block is not all there.
    private func block(at start: Int, timeSize: Int) -> Block? {
        let dataStart = start + Self.headerSize
        guard dataStart <= bytes.count, bytes[start...].starts(with: "TZif".utf8) else { return nil }
        func count(at offset: Int) -> Int { Int(integer(at: start + offset, size: 4)) }
        let flagCount = count(at: 20) + count(at: 24)
        let leapSecondCount = count(at: 28)
        let changeCount = count(at: 32)
        let seasonCount = count(at: 36)
        let letterCount = count(at: 40)

        let timesEnd = dataStart + changeCount * timeSize
        let leapStart: Int = timesEnd + changeCount + seasonCount * 6 + letterCount
        let leapEnd = leapStart + leapSecondCount * (timeSize + 4)
        let end = leapEnd + flagCount
        guard end <= bytes.count else { return nil }
        let lastChange = changeCount == 0 ? Int64.min : integer(at: timesEnd - timeSize, size: timeSize)
        return Block(
            leapSecondCount: (start + 28)..<(start + 32), leapSeconds: leapStart..<leapEnd, end: end,
            lastChange: lastChange)
    }

    /// Big-endian, and signed only if it has eight bytes.
    private func integer(at start: Int, size: Int) -> Int64 {
        bytes[start..<start + size].reduce(0) { value, byte in (value << 8) | Int64(byte) }
    }
}

extension TZif {
    struct Season {
        /// Seconds east of UTC.
        let offset: Int
        let isSummer: Bool
    }

    /// A file in which the seasons begin a day apart in January 1900, and `rule` holds in the years after.
    init(seasons: [Season], rule: String) {
        bytes = []
        appendHeader(seasonCount: 0, letterCount: 0)
        appendHeader(seasonCount: seasons.count, letterCount: 1)
        for index in seasons.indices { append(CivilTime(year: 1900, month: 1, day: 10 + index).secondsSince1970) }
        for index in seasons.indices { append(UInt8(index)) }
        for season in seasons {
            append(Int32(season.offset))
            bytes.append(season.isSummer ? 1 : 0)
            bytes.append(0)  // where its name starts
        }
        bytes.append(0)  // the one name, which is empty
        bytes += "\n\(rule)\n".utf8
    }

    private mutating func appendHeader(seasonCount: Int, letterCount: Int) {
        bytes += "TZif2".utf8
        bytes += repeatElement(0, count: 15)
        for count in [0, 0, 0, seasonCount, seasonCount, letterCount] { append(Int32(count)) }
    }

    private mutating func append(_ value: some FixedWidthInteger) {
        bytes += withUnsafeBytes(of: value.bigEndian) { Array($0) }
    }
}
