import Documents
import Testing

struct TextTests {
    @Test(arguments: [
        ("Beyoncé", "beyonce"), ("Straße", "strasse"), ("MØ", "mo"), ("İstanbul", "istanbul"), ("ＡＢ", "ab"),
        ("Guns N’ Roses", "guns n' roses"), ("कुल", "कुल"),
    ])
    func folds(text: String, folded: String) {
        #expect(text.folded == folded)
    }

    @Test func printableTextIsOneHarmlessLine() {
        #expect("a\r\n\tb\u{1B}[2J\u{9B}\u{202E}é\u{0}\u{2028}c".printable == "a b[2Jé c")
    }

    @Test(arguments: [("abc", 3), ("e\u{301}", 1), ("東京", 4), ("👨‍👩‍👧", 2), ("🇫🇷", 2), ("❤️", 2), ("°C →", 4), ("한", 2)])
    func measuresColumns(text: String, width: Int) {
        #expect(text.displayWidth == width)
    }

    @Test func trimsAndSearches() {
        #expect(" \n\u{A0}a b\t".trimmed == "a b")
        #expect("  ".trimmed.isEmpty)
        #expect("naïve".includes("ïv") && "".includes("") && !"".includes("a") && !"ab".includes("abc"))
    }

    @Test func suggestsOnlyWhatIsClose() {
        let keys = ["every", "timeout", "latitude", "longitude", "url"]
        let suggestions = ["evrey", "TIMEOUT", "lat", "uri", "colour", ""].map { $0.nearest(in: keys) }
        #expect(suggestions == ["every", "timeout", "latitude", "url", nil, nil])
    }

    /// Digests are stored, so they must stay those of XXH3-128.
    @Test func digestIsStable() {
        #expect(Digest(of: "").description == "99aa06d3014798d86001c324468d497f")
        #expect(Digest(of: "a\0b") == Digest(of: [0x61, 0, 0x62]))
        // Long bytes are hashed with wider vectors than a string is.
        let long = (0..<3000).map(String.init).joined()
        #expect(Digest(of: long) == Digest(of: Array(long.utf8)))
        #expect(Digest(high: 0, low: 1).description == repeated("0", 31) + "1")
    }
}

struct EncodingTests {
    private let text = "[\"é€😀\"]"

    @Test func aByteOrderMarkOutranksTheCharset() throws {
        let marked = "\u{FEFF}" + text
        let encodings: [[UInt8]] = [
            Array(marked.utf8),
            marked.utf16.flatMap { bytes(of: $0.littleEndian) }, marked.utf16.flatMap { bytes(of: $0.bigEndian) },
            marked.unicodeScalars.flatMap { bytes(of: $0.value.littleEndian) },
            marked.unicodeScalars.flatMap { bytes(of: $0.value.bigEndian) },
        ]
        for encoded in encodings { #expect(try JSON(parsing: encoded, charset: "ISO-8859-1").description == text) }
    }

    @Test func utf16NeedsNoMarkIfTheCharsetNamesIt() throws {
        let long = repeated(text, 5_000)
        #expect(try decode(long.utf16.flatMap { bytes(of: $0.bigEndian) }, as: "UTF-16") == long)
        #expect(try decode(long.utf16.flatMap { bytes(of: $0.littleEndian) }, as: "UTF-16") == long)
    }

    @Test(
        arguments: [
            ("ISO-8859-1", [0xE9, 0x80, 0x81, 0x61], "é€\u{81}a"), ("\"koi8-r\"", [0xC4, 0xC1], "да"),
            ("Shift_JIS", [0x93, 0x8C], "東"), ("us-ascii", [0xC3, 0xA9], "é"), ("", [0xC3, 0xA9], "é"),
            ("us-ascii", [0xE9, 0x80], "é€"), ("no-such", [0xC3, 0xA9], "é"), ("latin2//IGNORE", [0xC3, 0xA9], "é"),
            ("windows-1258", [0x61], "a"), ("latin1", [], ""),
        ] as [(String, [UInt8], String)])
    func readsACharset(charset: String, encoded: [UInt8], expected: String) throws {
        #expect(try decode(encoded, as: charset) == expected)
    }

    @Test(
        arguments: [
            (nil, [0x22, 0xE9, 0x22], "the document is not valid UTF-8"),
            ("no-such", [0x22, 0xE9, 0x22], "the document is not valid UTF-8"),
            (nil, [0x22, 0xF4, 0x90, 0x80, 0x80, 0x22], "the document is not valid UTF-8"),
            (nil, [0xFF, 0xFE, 0x41], "cut off within a character of UTF-16LE"),
            (nil, [0x31, 0], "it needs a byte-order mark, or the feed's charset key"),
            ("utf-16", [0x31, 0x32], "the charset is UTF-16 but the document is not"),
        ] as [(String?, [UInt8], String)])
    func saysWhyTextCannotBeRead(charset: String?, encoded: [UInt8], cause: String) {
        #expect(failure { try JSON(parsing: encoded, charset: charset) }?.message.includes(cause) == true)
    }

    @Test func textThatEndsWithinACharacterIsCutOff() {
        let message = failure { try XMLElement(parsing: Array("<a>€".utf8.dropLast())) }?.message
        #expect(message == "the XML is cut off before its end")
    }

    private func decode(_ encoded: [UInt8], as charset: String) throws -> String {
        let decoded = try TextEncoding(of: encoded, label: charset).decode(encoded)
        #expect(decoded.fault == nil)
        return String(decoding: decoded.text, as: UTF8.self)
    }

    private func bytes(of value: some FixedWidthInteger) -> [UInt8] { withUnsafeBytes(of: value) { Array($0) } }
}
