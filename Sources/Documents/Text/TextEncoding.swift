import CJSONIndex
import Glibc

/// The encoding that a text is stated to be in. No other is ever tried in its place.
package struct TextEncoding {
    /// Text as valid UTF-8, without its byte-order mark.
    package struct Decoded {
        /// All of the text, or what comes before the fault.
        package let text: [UInt8]
        package let fault: DocumentError?
    }

    /// As iconv knows it.
    private let name: String
    private var markLength = 0

    /// Takes the byte-order mark of `bytes`, else `label`, else UTF-8.
    /// `label` is a reply's `charset`, or the encoding in an XML declaration.
    package init(of bytes: [UInt8], label: String?) throws(DocumentError) {
        if let marked = Self.marks.first(where: { bytes.starts(with: $0.mark) }) {
            name = marked.name
            markLength = marked.mark.count
            return
        }
        let label = String(utf8: (label ?? "").utf8.filter { !$0.isSpace && $0 != .quote && $0 != .apostrophe })
        // Every format that is read here begins with an ASCII character, half of which is zero in UTF-16.
        let beginsLikeUTF16 = bytes.count >= 2 && bytes.prefix(2).count(where: { $0 == 0 }) == 1
        switch label.uppercased() {
        case "":
            guard !beginsLikeUTF16 else { throw Self.unstatedUTF16 }
            name = "UTF-8"
        case "UTF-16":
            guard beginsLikeUTF16 || bytes.isEmpty else { throw Self.notUTF16 }
            name = bytes.first == 0 ? "UTF-16BE" : "UTF-16LE"
        case let other:
            // iconv would take what follows a slash for options, and skip other marks.
            let isPlain = other.utf8.allSatisfy { $0.isLetter || $0.isDigit || "-_.:".utf8.contains($0) }
            guard isPlain else { throw Self.unknown(label) }
            name = Self.supersets[other] ?? other
        }
    }

    /// Whether the bytes are meant to be UTF-8 just as they are.
    var needsNoDecoding: Bool { name == "UTF-8" && markLength == 0 }

    /// Converts the bytes that this is the encoding of, up to the first that is not valid in it.
    package func decode(_ bytes: [UInt8]) -> Decoded {
        if needsNoDecoding, json_is_utf8(bytes, bytes.count) { return Decoded(text: bytes, fault: nil) }
        guard let converter = Converter(from: name) else { return Decoded(text: [], fault: Self.unknown(name)) }
        var unread = bytes.dropFirst(markLength)
        var text: [UInt8] = []
        var status = converter.convert(&unread, appendingTo: &text)
        // iconv refuses the five bytes that Windows-1252 leaves unassigned. In Latin-1 they are control characters.
        while status == EILSEQ, name == Self.windows1252, let byte = unread.popFirst() {
            text += Unicode.Scalar(byte).utf8
            status = converter.convert(&unread, appendingTo: &text)
        }
        // iconv lets code points past U+10FFFF through.
        if status == 0, json_is_utf8(text, text.count) { return Decoded(text: text, fault: nil) }
        let cause = status == EINVAL ? "is cut off within a character of" : "is not valid"
        return Decoded(text: text, fault: DocumentError(.malformed, "the document \(cause) \(name)"))
    }

    /// The whole text as valid UTF-8.
    func decodeWhole(_ bytes: [UInt8]) throws(DocumentError) -> [UInt8] {
        let decoded = decode(bytes)
        if let fault = decoded.fault { throw fault }
        return decoded.text
    }

    /// UTF-32LE comes before UTF-16LE, whose mark begins its own.
    private static let marks: [(mark: [UInt8], name: String)] = [
        ([0xEF, 0xBB, 0xBF], "UTF-8"),
        ([0xFF, 0xFE, 0, 0], "UTF-32LE"), ([0, 0, 0xFE, 0xFF], "UTF-32BE"),
        ([0xFF, 0xFE], "UTF-16LE"), ([0xFE, 0xFF], "UTF-16BE"),
    ]

    private static let windows1252 = "WINDOWS-1252"

    /// Labels that stand for the larger encoding that their users really send.
    private static let supersets = [
        "UTF8": "UTF-8", "US-ASCII": "UTF-8", "ASCII": "UTF-8",
        "ISO-8859-1": windows1252, "ISO8859-1": windows1252, "ISO_8859-1": windows1252, "LATIN1": windows1252,
        "LATIN-1": windows1252, "L1": windows1252, "CP1252": windows1252,
        "GB2312": "GB18030", "GBK": "GB18030",
        "SHIFT_JIS": "CP932", "SHIFT-JIS": "CP932", "X-SJIS": "CP932",
        "EUC-KR": "CP949", "KS_C_5601-1987": "CP949",
    ]

    private static let unstatedUTF16 = DocumentError(
        .malformed, "the document looks like UTF-16 but does not say so: it needs a byte-order mark or a charset")
    private static let notUTF16 = DocumentError(
        .malformed, "the charset is UTF-16 but the document is not: the server must name the right one, or none")

    private static func unknown(_ label: String) -> DocumentError {
        let shown = String(label.prefix(40)).printable.lowercased()
        return DocumentError(
            .malformed, "the encoding \"\(shown)\" is not known: the server must name one such as UTF-8, or none")
    }
}
