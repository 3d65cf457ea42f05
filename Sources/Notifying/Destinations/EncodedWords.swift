import Documents
import FoundationEssentials

extension String {
    /// Whether it can stand in a header as it is: printable ASCII that no reader would take for encoded words.
    var isPlainHeaderText: Bool { utf8.allSatisfy { (0x20..<0x7F).contains($0) } && !includes("=?") }

    /// As it is if it can be, and else as encoded words with that white space between them.
    func asHeaderText(separator: String) -> String {
        isPlainHeaderText ? self : encodedWords.joined(separator: separator)
    }

    /// The text as RFC 2047 writes it in a header. A reader drops the white space between the words.
    var encodedWords: [String] {
        // These 39 bytes make a word that leaves room on its line for a header's name.
        let longest = 39
        var chunks: [[UInt8]] = [[]]
        for scalar in unicodeScalars {
            if chunks[chunks.count - 1].count + scalar.utf8.count > longest { chunks.append([]) }
            chunks[chunks.count - 1] += scalar.utf8
        }
        return chunks.map { "=?UTF-8?B?\(Data($0).base64EncodedString())?=" }
    }
}
