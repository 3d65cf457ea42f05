import Glibc

/// One byte string written in terms of another.
///
/// A delta is a run of instructions, each starting with a LEB128 number N. An even N is followed by N/2 literal
/// bytes; an odd N by a second number, the offset of N/2 bytes to copy from the base.
enum Delta {
    private static let blockSize = 32
    /// A long match is measured this many bytes at a time.
    private static let runSize = 512

    static func encode(_ target: [UInt8], against base: [UInt8]) -> [UInt8] {
        target.withUnsafeBytes { target in
            base.withUnsafeBytes { base in
                var encoder = Encoder(base: base, target: target)
                encoder.encode()
                return encoder.output
            }
        }
    }

    /// Nil if the delta is damaged.
    static func decode(_ delta: [UInt8], against base: [UInt8]) -> [UInt8]? {
        var rest = delta[...]
        var output: [UInt8] = []
        output.reserveCapacity(base.count + delta.count)
        while !rest.isEmpty {
            guard let instruction = number(from: &rest) else { return nil }
            let count = instruction / 2
            if instruction.isMultiple(of: 2) {
                guard count <= rest.count else { return nil }
                output += rest.prefix(count)
                rest.removeFirst(count)
            } else {
                guard let offset = number(from: &rest), offset + count <= base.count else { return nil }
                output += base[offset..<offset + count]
            }
        }
        return output
    }

    private static func number(from bytes: inout ArraySlice<UInt8>) -> Int? {
        var value = 0
        for shift in stride(from: 0, to: 49, by: 7) {
            guard let byte = bytes.popFirst() else { return nil }
            value |= Int(byte & 0x7F) << shift
            if byte < 0x80 { return value }
        }
        return nil
    }

    private struct Encoder {
        let base: UnsafeRawBufferPointer
        let target: UnsafeRawBufferPointer
        var output: [UInt8] = []
        /// How much of the target the output covers.
        var covered = 0

        /// Most changes are one field, which the common start and end describe with no search.
        mutating func encode() {
            let prefix = matchLength(base: 0, target: 0, limit: min(base.count, target.count))
            let suffix = matchLengthBefore(
                base: base.count, target: target.count, limit: min(base.count, target.count) - prefix)
            emit(copyFrom: 0, to: 0, count: prefix)
            search(base: prefix..<base.count - suffix, targetEnd: target.count - suffix)
            emit(copyFrom: base.count - suffix, to: target.count - suffix, count: suffix)
        }

        /// Indexes the base's blocks, and looks for one at each position of the target.
        private mutating func search(base range: Range<Int>, targetEnd: Int) {
            guard range.count >= blockSize, targetEnd - covered >= blockSize else { return }
            let bits = Int.bitWidth - (range.count / blockSize).leadingZeroBitCount + 1
            var blocks = [Int](repeating: range.lowerBound, count: 1 << bits)
            for start in stride(from: range.lowerBound, through: range.upperBound - blockSize, by: blockSize) {
                blocks[hash(base, at: start, bits: bits)] = start
            }
            var position = covered
            while position + blockSize <= targetEnd {
                let start = blocks[hash(target, at: position, bits: bits)]
                let after = matchLength(
                    base: start, target: position, limit: min(base.count - start, targetEnd - position))
                guard after >= blockSize else {
                    position += 1
                    continue
                }
                let before = matchLengthBefore(base: start, target: position, limit: min(start, position - covered))
                emit(copyFrom: start - before, to: position - before, count: before + after)
                position = covered
            }
        }

        /// Writes the literal bytes up to `position`, then the copy.
        private mutating func emit(copyFrom offset: Int, to position: Int, count: Int) {
            if position > covered {
                append(number: (position - covered) * 2)
                output += UnsafeRawBufferPointer(rebasing: target[covered..<position])
            }
            if count > 0 {
                append(number: count * 2 + 1)
                append(number: offset)
            }
            covered = position + count
        }

        private mutating func append(number: Int) {
            var rest = number
            while rest >= 0x80 {
                output.append(UInt8(rest & 0x7F) | 0x80)
                rest >>= 7
            }
            output.append(UInt8(rest))
        }

        private func word(_ bytes: UnsafeRawBufferPointer, _ offset: Int) -> UInt64 {
            bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self)
        }

        private func areRunsEqual(base first: Int, target second: Int) -> Bool {
            // The search asks at every position, and nearly always the first word tells.
            guard word(base, first) == word(target, second) else { return false }
            guard let base = base.baseAddress, let target = target.baseAddress else { return false }
            return memcmp(base + first, target + second, runSize) == 0
        }

        private func hash(_ bytes: UnsafeRawBufferPointer, at offset: Int, bits: Int) -> Int {
            var mixed: UInt64 = 0
            for step in 0..<blockSize / 8 {
                mixed = ((mixed ^ mixed >> 29) &+ word(bytes, offset + step * 8)) &* 0x9E37_79B9_7F4A_7C15
            }
            return Int(mixed >> UInt64(64 - bits))
        }

        private func matchLength(base first: Int, target second: Int, limit: Int) -> Int {
            var count = 0
            while count + runSize <= limit, areRunsEqual(base: first + count, target: second + count) {
                count += runSize
            }
            while count + 8 <= limit, word(base, first + count) == word(target, second + count) { count += 8 }
            while count < limit, base[first + count] == target[second + count] { count += 1 }
            return count
        }

        private func matchLengthBefore(base first: Int, target second: Int, limit: Int) -> Int {
            var count = 0
            while count + runSize <= limit,
                areRunsEqual(base: first - count - runSize, target: second - count - runSize)
            {
                count += runSize
            }
            while count + 8 <= limit, word(base, first - count - 8) == word(target, second - count - 8) { count += 8 }
            while count < limit, base[first - count - 1] == target[second - count - 1] { count += 1 }
            return count
        }
    }
}
