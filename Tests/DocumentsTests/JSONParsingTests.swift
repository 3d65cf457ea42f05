import Documents
import Testing

struct JSONParsingTests {
    @Test(arguments: [
        (" { \"b\" : [ 1.50 , true ,null ] ,\r\n\t\"a\" : { } } ", #"{"b":[1.50,true,null],"a":{}}"#),
        ("-0.0E+05", "-0.0E+05"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        (#""\u0041\/\u00e9\uD83D\ude00\u000A\"\\""#, #""A/é😀\n\"\\""#),
        ("\"\u{7F}\u{9B}\u{A0}\\u001B\"", "\"\\u007f\\u009b\u{A0}\\u001b\""),
        (#"["\ud83d","\ude00x","\ud83d\u0041"]"#, "[\"\u{FFFD}\",\"\u{FFFD}x\",\"\u{FFFD}A\"]"),
        (#"{"a":1,"b":{"c":1,"c":[2]},"\u0061":3}"#, #"{"b":{"c":[2]},"a":3}"#),
    ])
    func writesCanonicalText(input: String, canonical: String) throws {
        #expect(try json(input).bytes == Array(canonical.utf8))
    }

    @Test func keepsTheLastOfARepeatedNameInALargeObject() throws {
        let members = (0..<200).map { "\"k\($0 % 50)\":\($0)" }
        let object = try json("{" + members.joined(separator: ",") + "}")
        #expect(object.description == "{" + members.suffix(50).joined(separator: ",") + "}")
    }

    @Test(arguments: [
        "01", "1.", ".5", "+1", "-", "1e", "1e+", "0x10", "1 2", "1,2", "1,", "1],[2", "[1]]", "[1]x", "{}{}", "NaN",
        "nul", "nulll", "[tru]", "[1,]", "[,1]", "[1 2]", "[1}", "{]", "[\"a\":1]", "[1:2]", "{\"a\"}", "{\"a\":}",
        "{\"a\":1,}", "{1:2}", "{a:1}", "{\"a\" 1}", "'a'", "\"\\x\"", "\"\\u12\"", "\"a\nb\"", "[1\"a\"]", "[\"a\"b]",
        "[1\u{0}]", "]", "[1]\u{C}",
    ])
    func refusesWhatIsNotJSON(input: String) {
        #expect(failure { try json(input) }?.kind == .malformed)
    }

    @Test(arguments: [
        ("", "empty"), (" \n", "empty"), ("<!DOCTYPE html><p>It's \"down", "HTML"),
        ("<?xml version='1.0'?><a/>", "XML"),
        ("Bad Gateway", "plain text"), ("{\n \"é\": 01}", "line 2, column 7"), ("{} {}", "column 4: more text"),
    ])
    func namesTheCause(input: String, cause: String) throws {
        let message = try #require(failure { try json(input) }?.message)
        #expect(message.includes(cause), "\(message)")
    }

    @Test func everyTruncationIsReportedAsCutOff() {
        let whole = Array(#"{"a":[1.5,[true],{"b":"é\"]\u0041"}],"c":{}}"#.utf8)
        for length in 1..<whole.count {
            let message = failure { try JSON(parsing: Array(whole.prefix(length))) }?.message
            #expect(message == "the JSON is cut off before its end", "at \(length)")
        }
    }

    @Test func acceptsWhatIsAtALimit() throws {
        for text in [repeated("[", 256) + repeated("]", 256), repeated("9", 1_000), "1e10000", "1e-10000"] {
            #expect(try json(text).description == text)
        }
    }

    @Test func refusesWhatIsPastALimit() {
        let texts = [
            repeated("[", 257) + repeated("]", 257), repeated("[", 200_000),
            repeated("[", 200_000) + repeated("]", 200_000), repeated("{\"a\":", 300) + "\"", repeated("9", 1_001),
            "0." + repeated("1", 1_000_000), "1e10001", "1e-10001", "1e" + repeated("9", 30),
            "\"" + repeated("\u{7F}", 400_000) + "\"",
        ]
        for text in texts { #expect(failure { try json(text) }?.kind == .limit, "\(text.prefix(20))") }
    }

    @Test func anEnvelopeMayBeDeeperThanAReply() throws {
        let event: JSON = ["data": try json(repeated("[", 256) + repeated("]", 256))]
        #expect(try JSON(parsingEnvelope: event.bytes).isIdentical(to: event))
    }

    /// Strings are copied and stepped over in blocks, so each special character is tried at each place in one.
    @Test(arguments: ["\"", "\\", "\n", "\u{7F}", "\u{85}", "©", "]"])
    func aSpecialCharacterMayLieAnywhereInAString(special: String) throws {
        let texts = (0...130).map { repeated("a", $0) + special + repeated("b", 130 - $0) }
        let built = JSON(array: texts.map { [$0: [JSON($0)]] })
        let parsed = try JSON(parsing: built.description)
        #expect(parsed.isIdentical(to: built))
        #expect(zip(parsed.eachElement, texts).map { $0[$1]?[0]?.string } == texts)
    }

    @Test func aSmallDocumentFollowsALargeOne() throws {
        #expect(try json("[" + repeated("\"abcdefgh\", ", 50_000) + "7]")[50_000] == 7)
        #expect(try json("[8]") == [8])
    }
}
