import Foundation
import Testing

@testable import Config

/// Files as people type and save them.
@Suite struct RealInputTests {
    private static let clean = """
        [feeds.it]
        provider = "open-meteo"
        place = "Zürich"
        body = '''
        a
        b'''
        rules = [{ path = "temperature", min_change = 0.5 }]

        """

    @Test(arguments: [String.Encoding.utf8, .utf16LittleEndian, .utf16BigEndian], ["\n", "\r\n", "\r"])
    func encodingsAndLineEnds(encoding: String.Encoding, lineEnd: String) throws {
        let expected = try load(Self.clean).feeds.map(\.fingerprint)
        let marks = encoding == .utf8 ? ["", "\u{FEFF}"] : ["\u{FEFF}"]
        for mark in marks {
            let text = mark + Self.clean.replacingOccurrences(of: "\n", with: lineEnd)
            let bytes = try #require(text.data(using: encoding))
            #expect(try Folder().load(bytes).feeds.map(\.fingerprint) == expected)
        }
    }

    @Test(arguments: [String.Encoding.utf16LittleEndian, .utf16BigEndian])
    func utf16WithNoMarkIsNamed(encoding: String.Encoding) throws {
        let bytes = try #require(Self.clean.data(using: encoding))
        let found = mistakes { try Folder().load(bytes) }
        #expect(found.count == 1 && found[0].contains("pollerd.toml:1:1: this looks like UTF-16 with no byte-order"))
    }

    @Test func latin1IsNamed() throws {
        let bytes = try #require(Self.clean.data(using: .isoLatin1))
        let found = mistakes { try Folder().load(bytes) }
        #expect(found.count == 1 && found[0].contains("pollerd.toml:3:11: this is not UTF-8 (perhaps Latin-1"))
    }

    @Test(arguments: [
        ("every = '10 min'", "every = '10m'"), ("every = '600'", "every = 6e2"), ("base = ' usd '", "base = 'USD'"),
        ("symbols = 'usd, gbp'", "symbols = ['USD', 'GBP']"), ("ignore = 'date'", "ignore = ['date']"),
        ("confirm = '2'", "confirm = 2.0"), ("history = 'False'", "history = false"),
        ("max_body = '1 mib'", "max_body = 1_048_576"), ("query.n = 5", "query.n = '5'"),
        ("rules = { path = 'a', min_change = '.50' }", "rules = [{ path = 'a', min_change = 0.5 }]"),
        ("rules = { path = 'a', min_change = '0.5 %' }", "rules = [{ path = 'a', min_change = '0.5%' }]"),
        ("rules = { path = 'a', levels = '1' }", "rules = [{ path = 'a', levels = [1] }]"),
    ])
    func looseSpellings(loose: String, clean: String) throws {
        let start = "[feeds.it]\nprovider = 'ECB'\n"
        #expect(try load(start + loose).effectiveText == load(start + clean).effectiveText)
    }

    @Test(arguments: [
        ("rules = [{ path = 'a', min_change = '0,5' }]", "comma in a number"),
        ("rules = [{ path = 'a', min_change = 0,5 }]", "comma in a number"), ("timeout = 0,5", "comma in a number"),
        ("every = “10m”", "4:9: a smart quote"), ("every = \"10m”", "smart quote"), ("every = '“10m”'", "smart quote"),
        ("select = '$[?@.a == ‘b’]'", "smart quote"), ("every\u{A0}= '10m'", "4:6: a non-breaking space"),
        ("every = '10\u{A0}min'", "non-breaking space"), ("select = 'a\u{200B}'", "invisible character"),
        ("confirm = '−1'", "typographic dash"), ("every = 10m", "needs quotes"), ("select = é", "needs quotes"),
        ("ignore = [a, b]", "needs quotes"), ("history = False", "lower case"), ("every: '10m'", "key = value"),
        ("every =", "value is missing"), ("timeout = .5", "digit before"), ("; note", "starts with #"),
        ("every = '1h'\nevery = '2h'", "defined twice"), ("every = '1h", "closing quote"),
        ("query = { a = 1, }", "no comma"), ("query = {\na = 1 }", "same line"),
        (#"tls.ca = "C:\Users\ca.pem""#, "backslash"), (#"tls.ca = 'certs\ca.pem'"#, "backslash"),
        ("```", "Markdown fence"), ("cache = 'ｏｂｅｙ'", "full-width"), ("ignore = ['a',", "cut short"),
        (#"tls.ca = "certs\new.pem""#, "backslash"),
    ])
    func whatIsAmbiguousIsNamed(keys: String, cause: String) {
        expectOneMistake(jsonFeed + keys, saying: cause)
    }

    @Test func quotesAndCommentsHideNothingFromTheParser() throws {
        let keys = #"""
            # it's “fine” here
            query = { a = "\"é", b = '\', c = """é"""", d = '''é'''', e = "", f = "é" }
            """#
        #expect(try feed(keys).query.map { $0.value.reveal() } == ["\"é", "\\", "é\"", "é'", "", "é"])
    }
}
