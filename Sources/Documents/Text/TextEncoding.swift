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
    package init(of bytes: [UInt8], label: String?) throws(DocumentError) {
        try self.init(of: bytes, labels: [label])
    }

    /// Takes the byte-order mark of `bytes`, else the first of `labels` that names a known encoding, else UTF-8.
    /// A label is a feed's or a reply's `charset`, or the encoding in an XML declaration.
    init(of bytes: [UInt8], labels: [String?]) throws(DocumentError) {
        if let marked = Self.marks.first(where: { bytes.starts(with: $0.mark) }) {
            name = marked.name
            markLength = marked.mark.count
            return
        }
        // Every format that is read here begins with an ASCII character, half of which is zero in UTF-16.
        let beginsLikeUTF16 = bytes.count >= 2 && bytes.prefix(2).count(where: { $0 == 0 }) == 1
        var stated: String?
        for case let label? in labels where stated == nil { stated = Self.name(for: label) }
        switch stated {
        case nil:
            guard !beginsLikeUTF16 else { throw Self.unstatedUTF16 }
            name = "UTF-8"
        case "UTF-16":
            guard beginsLikeUTF16 || bytes.isEmpty else { throw Self.notUTF16 }
            name = bytes.first == 0 ? "UTF-16BE" : "UTF-16LE"
        case "US-ASCII":
            // The label means Windows-1252. But UTF-8 is stored as such from feeds that bear it, and must not change.
            name = json_is_utf8(bytes, bytes.count) ? "UTF-8" : Self.windows1252
        case let other?:
            name = other
        }
    }

    /// Whether `label`, such as `utf-8` or `Shift_JIS`, names an encoding that can be read.
    package static func isKnown(_ label: String) -> Bool { name(for: label) != nil }

    /// iconv's name for the encoding, if it knows one.
    private static func name(for label: String) -> String? {
        let bare = label.utf8.filter { !$0.isSpace && $0 != .quote && $0 != .apostrophe }
        // iconv would take an empty name for the locale's and what follows a slash for options, and skip other marks.
        let isPlain = bare.allSatisfy { $0.isLetter || $0.isDigit || "-_.:".utf8.contains($0) }
        guard isPlain, (2...40).contains(bare.count) else { return nil }
        let written = String(utf8: bare).uppercased()
        let name = supersets[written] ?? written
        return name == "UTF-8" || Converter(from: name) != nil ? name : nil
    }

    /// Whether the bytes are meant to be UTF-8 just as they are.
    var needsNoDecoding: Bool { name == "UTF-8" && markLength == 0 }

    /// Converts the bytes that this is the encoding of, up to the first that is not valid in it.
    package func decode(_ bytes: [UInt8]) -> Decoded {
        if needsNoDecoding, json_is_utf8(bytes, bytes.count) { return Decoded(text: bytes, fault: nil) }
        guard let converter = Converter(from: name) else { return Decoded(text: [], fault: Self.noConverter) }
        var unread = bytes.dropFirst(markLength)
        var text: [UInt8] = []
        let status = convert(&unread, with: converter, appendingTo: &text)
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

    /// The whole text as valid UTF-8, with U+FFFD for whatever is not valid in this encoding.
    func decodeReplacingBadBytes(_ bytes: [UInt8]) -> Mended<[UInt8]> {
        var text = Mended(document: markLength == 0 ? bytes : Array(bytes.dropFirst(markLength)))
        if name != "UTF-8", let converter = Converter(from: name) {
            var unread = text.document[...]
            text.document = []
            let step = codeUnitSize
            while convert(&unread, with: converter, appendingTo: &text.document) != 0 {
                text.document += "\u{FFFD}".utf8
                text.repairs.insert(.badBytes)
                if unread.isEmpty { break }
                unread = unread.dropFirst(step)
            }
        }
        if !json_is_utf8(text.document, text.document.count) {
            text.document = Array(String(utf8: text.document).utf8)
            text.repairs.insert(.badBytes)
        }
        return text
    }

    /// As `Converter.convert` does.
    private func convert(_ unread: inout ArraySlice<UInt8>, with converter: Converter, appendingTo text: inout [UInt8])
        -> Int32
    {
        var status = converter.convert(&unread, appendingTo: &text)
        // iconv refuses the five bytes that Windows-1252 leaves unassigned. In Latin-1 they are control characters.
        while status == EILSEQ, name == Self.windows1252, let byte = unread.popFirst() {
            text += Unicode.Scalar(byte).utf8
            status = converter.convert(&unread, appendingTo: &text)
        }
        return status
    }

    /// How many bytes to pass over at a fault, so as to stay in step with the characters after it.
    private var codeUnitSize: Int {
        if ["UTF-16", "UTF16", "UCS-2", "UCS2", "UNICODE"].contains(where: name.hasPrefix) { return 2 }
        return ["UTF-32", "UTF32", "UCS-4", "UCS4"].contains(where: name.hasPrefix) ? 4 : 1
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
        "UTF8": "UTF-8", "ASCII": "US-ASCII",
        "ISO-8859-1": windows1252, "ISO8859-1": windows1252, "ISO_8859-1": windows1252, "LATIN1": windows1252,
        "LATIN-1": windows1252, "L1": windows1252, "CP1252": windows1252,
        "GB2312": "GB18030", "GBK": "GB18030",
        "SHIFT_JIS": "CP932", "SHIFT-JIS": "CP932", "X-SJIS": "CP932",
        "EUC-KR": "CP949", "KS_C_5601-1987": "CP949",
    ]

    private static let unstatedUTF16 = DocumentError(
        .malformed,
        "the document looks like UTF-16 but does not say so: it needs a byte-order mark, or the feed's charset key")
    private static let notUTF16 = DocumentError(
        .malformed, "the charset is UTF-16 but the document is not: name the right one with the feed's charset key")
    private static let noConverter = DocumentError(.limit, "the converter for the document's encoding cannot start")
}
