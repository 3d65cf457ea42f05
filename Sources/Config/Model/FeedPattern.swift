import Documents
import Glibc

/// A feed's name, or a glob over names as the shell writes them: `chart-*`, `room-?`, `shop-[ab]`.
package struct FeedPattern: Hashable, Sendable, CustomStringConvertible {
    package let text: String
    /// False for a plain name. No name has any of a glob's special characters.
    package let isGlob: Bool

    package init(_ text: String) {
        self.text = text
        isGlob = text.utf8.contains(where: Self.isSpecial)
    }

    package var description: String { text }

    package func matches(_ name: String) -> Bool {
        isGlob ? fnmatch(text, name, 0) == 0 : name == text
    }

    /// Those of `sortedNames` that match. Only the names that start as the pattern does are looked at.
    package func matches(inSorted sortedNames: [String]) -> [String] {
        let prefix = String(decoding: text.utf8.prefix { !Self.isSpecial($0) }, as: UTF8.self)
        let first = sortedNames.indices.partitionPoint { sortedNames[$0] >= prefix }
        return sortedNames[first...].prefix { $0.utf8.starts(with: prefix.utf8) }.filter(matches)
    }

    private static func isSpecial(_ byte: UInt8) -> Bool { "*?[\\".utf8.contains(byte) }
}

extension Sequence<FeedPattern> {
    package func anyMatches(_ name: String) -> Bool { contains { $0.matches(name) } }
}
