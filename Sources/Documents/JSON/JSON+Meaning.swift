import CJSONIndex
import CXXHash

extension JSON: Hashable {
    /// Random, so that a server cannot prepare values that collide.
    static let hashSeed = UInt64.random(in: .min ... .max)

    /// Whether both mean the same. The order of members and the spelling of numbers do not count.
    public static func == (a: JSON, b: JSON) -> Bool {
        if a.isIdentical(to: b) { return true }
        guard a.kind == b.kind else { return false }
        switch a.kind {
        case .null, .bool, .string: return false
        case .number: return a.number == b.number
        case .array: return a.eachElement.elementsEqual(b.eachElement)
        case .object: return haveEqualMembers(a, b)
        }
    }

    private static func haveEqualMembers(_ a: JSON, _ b: JSON) -> Bool {
        var first = a.eachMember
        var second = b.eachMember
        while let left = first.next() {
            guard let right = second.next() else { return false }
            if left.name.isIdentical(to: right.name) {
                guard left.value == right.value else { return false }
                continue
            }
            // The orders part here, so the rest is matched by name.
            var unmatched = [right.name: right.value]
            for (name, value) in second { unmatched[name] = value }
            guard unmatched.removeValue(forKey: left.name) == left.value else { return false }
            return first.allSatisfy { unmatched.removeValue(forKey: $0.name) == $0.value } && unmatched.isEmpty
        }
        return second.next() == nil
    }

    /// Hashes the meaning, in step with `==`.
    public func hash(into hasher: inout Hasher) {
        hasher.combine(semanticHash)
    }

    /// Equal for equal values, from one pass with no allocation. It differs from run to run, so never store it.
    package var semanticHash: UInt64 {
        withBytes { text in
            var scan = HashScan(text: text)
            return scan.value()
        }
    }
}

private struct HashScan {
    let text: Bytes
    private let seed = JSON.hashSeed
    private var offset = 0

    init(text: Bytes) {
        self.text = text
    }

    mutating func value() -> UInt64 {
        guard offset < text.count else { return 0 }
        let start = offset
        let first = text[start]
        if first == .openBracket || first == .openBrace { return container(isObject: first == .openBrace) }
        offset = json_value_end(text.baseAddress, start, text.count, nil)
        let token = Bytes(rebasing: text[start..<offset])
        if first.isDigit || first == .minus { return number(token) }
        return XXH3_64bits_withSeed(token.baseAddress, token.count, seed)
    }

    private mutating func container(isObject: Bool) -> UInt64 {
        var hash: UInt64 = isObject ? 1 : 2
        offset += 1
        while offset < text.count, text[offset] != .closeBracket, text[offset] != .closeBrace {
            let first = value()
            if isObject {
                offset += 1
                hash &+= mix(first, value())  // a sum, so that order does not count
            } else {
                hash = mix(hash, first)
            }
            if offset < text.count, text[offset] == .comma { offset += 1 }
        }
        offset += 1
        return mix(hash, isObject ? 1 : 2)
    }

    private func number(_ token: Bytes) -> UInt64 {
        guard let number = Number(spelling: token) else { return 0 }
        let scale = (UInt64(truncatingIfNeeded: number.exponent) << 1) | (number.isNegative ? 1 : 0)
        switch number.coefficient {
        case .word(let value):
            return mix(~value, scale)
        case .long(let limbs):
            let hash = limbs.withUnsafeBytes { XXH3_64bits_withSeed($0.baseAddress, $0.count, seed) }
            return mix(hash, scale)
        }
    }

    private func mix(_ a: UInt64, _ b: UInt64) -> UInt64 {
        withUnsafeBytes(of: (a, b)) { XXH3_64bits_withSeed($0.baseAddress, $0.count, seed) }
    }
}
