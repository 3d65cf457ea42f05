import CJSONIndex
import CXXHash
import Glibc

extension JSON {
    /// An array's items by position, at four bytes each. Empty for anything else.
    package var items: Items { Items(self) }

    /// A long list's questions are answered here, on offsets, because making a value of each item would cost far more.
    package struct Items: RandomAccessCollection {
        private let list: JSON
        private var ends: [UInt32] = []

        fileprivate init(_ list: JSON) {
            self.list = list
            guard list.kind == .array else { return }
            let index = list.index?.pointer(for: list.text)
            let limit = list.range.upperBound - 1
            withUnsafeTemporaryAllocation(of: UInt32.self, capacity: 256) { batch in
                while start(of: ends.count) < limit {
                    let count = json_child_ends(
                        list.text, start(of: ends.count), limit, index, batch.baseAddress, batch.count)
                    ends += UnsafeBufferPointer(rebasing: batch[..<count])
                }
            }
        }

        package var startIndex: Int { 0 }
        package var endIndex: Int { ends.count }

        package subscript(position: Int) -> JSON { list.part(range(of: position)) }

        /// Whether an item is spelled like one of another list.
        package func isIdentical(at position: Int, to other: Items, at otherPosition: Int) -> Bool {
            let ours = range(of: position)
            let theirs = other.range(of: otherPosition)
            return ours.count == theirs.count
                && list.text.withUnsafeBufferPointer { first in
                    other.list.text.withUnsafeBufferPointer { second in
                        guard let first = first.baseAddress, let second = second.baseAddress else { return false }
                        return memcmp(first + ours.lowerBound, second + theirs.lowerBound, ours.count) == 0
                    }
                }
        }

        /// For each of those items, a hash of its member `name`, or nil unless that is a string, number or boolean.
        ///
        /// Keys that a pointer spells alike, such as 1, 1.0 and "1", hash alike. Never store one: it differs by run.
        package func keyHashes(_ name: String, of positions: Range<Int>) -> [UInt64?] {
            JSON(name).withBytes { quoted in
                let name = quoted.unquoted
                return list.text.withUnsafeBufferPointer { text in
                    positions.map { position in
                        let item = range(of: position)
                        guard text[item.lowerBound] == .openBrace,
                            let key = list.memberRange(escapedName: name, inObjectAt: item)
                        else { return nil }
                        return Self.hash(key: Bytes(rebasing: text[key]))
                    }
                }
            }
        }

        private static func hash(key: Bytes) -> UInt64? {
            func hash(_ text: Bytes) -> UInt64 { XXH3_64bits_withSeed(text.baseAddress, text.count, JSON.hashSeed) }
            switch key[0] {
            case .quote: return hash(key.unquoted)
            case .openBrace, .openBracket, UInt8(ascii: "n"): return nil
            default:
                guard key[0].isDigit || key[0] == .minus, !key.allSatisfy({ $0.isDigit }) || key.count > 100,
                    var plain = Number(spelling: key).map({ JSON($0).description })
                else { return hash(key) }
                return plain.withUTF8(hash)
            }
        }

        private func start(of position: Int) -> Int {
            position == 0 ? list.range.lowerBound + 1 : Int(ends[position - 1]) + 1
        }

        private func range(of position: Int) -> Range<Int> { start(of: position)..<Int(ends[position]) }
    }
}
