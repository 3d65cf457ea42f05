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

    @Test(arguments: [nil, "UTF-16"])
    func utf16NeedsNoMark(charset: String?) throws {
        let long = repeated(text, 5_000)
        #expect(try decodeText(long.utf16.flatMap { bytes(of: $0.bigEndian) }, charset: charset) == Array(long.utf8))
    }

    @Test(
        arguments: [
            ("ISO-8859-1", [0xE9, 0x80, 0x81], "é€\u{81}"), ("\"koi8-r\"", [0xC4, 0xC1], "да"),
            ("Shift_JIS", [0x93, 0x8C], "東"), ("us-ascii", [0xC3, 0xA9], "é"), ("no-such", [0xC3, 0xA9], "é"),
            ("", [0xC3, 0xA9], "é"), ("windows-1258", [0x61], "a"),
        ] as [(String, [UInt8], String)])
    func readsACharset(charset: String, encoded: [UInt8], expected: String) throws {
        #expect(try decodeText(encoded, charset: charset) == Array(expected.utf8))
    }

    @Test func saysWhyTextCannotBeRead() {
        #expect(failure { try JSON(parsing: [0x22, 0xE9, 0x22]) }?.message == "the document is not valid UTF-8")
        #expect(failure { try decodeText([0xE9], charset: "x\u{1B}") }?.message == "the encoding \"x\" is not known")
        #expect(failure { try decodeText([0xFF, 0xFE, 0x41], charset: nil) }?.message.includes("cut off") == true)
    }

    private func bytes(of value: some FixedWidthInteger) -> [UInt8] { withUnsafeBytes(of: value) { Array($0) } }
}
