import Documents
import Testing

struct JSONValueTests {
    @Test func readsItsParts() throws {
        let value = try json(#"{"s":"a\n\\","n":7.0,"t":true,"z":null,"l":[[],"]",{"x":1}],"q\"":2}"#)
        #expect(value["s"]?.string == "a\n\\")
        #expect(value["n"]?.int == 7)
        #expect(value["t"]?.bool == true)
        #expect(value["z"]?.kind == .null)
        #expect(value["l"]?.elements?.map(\.description) == ["[]", "\"]\"", "{\"x\":1}"])
        #expect(value["q\""]?.plainText == "2")
        #expect(value.members?.map(\.name) == ["s", "n", "t", "z", "l", "q\""])
        for absent in [value["x"], value[0], value["l"]?[3], value["l"]?[-1], value["l"]?["]"]] {
            #expect(absent == nil)
        }
    }

    @Test func buildsCompactText() {
        #expect(
            JSON(object: ["a": 1, "b": nil, "c": ["x", false, .null]]).description == #"{"a":1,"c":["x",false,null]}"#)
        #expect(JSON(object: ["a": 1, "b": [:], "a": [], "b": nil]).description == #"{"b":{},"a":[]}"#)
        let many = JSON(members: (0..<100).map { (name: "k\($0 % 2)", value: JSON($0)) })
        #expect(many.description == #"{"k0":98,"k1":99}"#)
    }

    @Test func buildingAndParsingSpellAStringAlike() throws {
        for unit in UInt32(0)..<0x200 {
            let text = "abcdefg" + String(try #require(Unicode.Scalar(unit)))
            let parsed = try json("\"abcdefg\\u" + String(String(0x10000 + unit, radix: 16).dropFirst()) + "\"")
            #expect(parsed.isIdentical(to: JSON(text)))
            #expect(parsed.string == text)
        }
    }

    @Test func anExtremeNumberIsWrittenSoThatItReadsBack() throws {
        let number = try #require(Number("-1.5e9000"))
        #expect(try JSON(parsing: JSON(number).bytes).number == number)
    }

    @Test(arguments: [
        ("7", "70e-1"), ("0", "-0.0e5"), ("1e30", "1000000000000000000000000000000.0"),
        ("1234567890123456789012", "12345678901234567890120e-1"),
        (#"{"a":1,"b":[1.0,{"c":2,"d":3}],"e":4}"#, #"{"a":1.0,"e":4,"b":[1,{"d":3,"c":2}]}"#),
    ])
    func spellingAndOrderDoNotCount(first: String, second: String) throws {
        let (a, b) = (try json(first), try json(second))
        #expect(a == b && b == a)
        #expect(a.semanticHash == b.semanticHash)
        #expect(!a.isIdentical(to: b))
    }

    @Test(arguments: [
        ("7", "\"7\""), ("7", "-7"), ("7", "70"), ("[1,2]", "[2,1]"), ("[1]", "[1,1]"), ("[]", "{}"),
        ("[[1],2]", "[[1,2]]"),
        ("{}", #"{"a":null}"#), ("\"é\"", "\"e\u{301}\""), ("9007199254740993", "9007199254740992"),
        (#"{"a":1,"b":2}"#, #"{"b":1,"a":2}"#), (#"{"a":1,"b":2}"#, #"{"b":2,"a":1,"c":3}"#),
    ])
    func meaningDoes(first: String, second: String) throws {
        let (a, b) = (try json(first), try json(second))
        #expect(a != b && b != a)
        #expect(a.semanticHash != b.semanticHash)
    }

    @Test func namesCompareByScalars() {
        let object: JSON = ["é": 1, "e\u{301}": 2]
        #expect(object["é"] == 1)
        #expect(object["e\u{301}"] == 2)
    }

    @Test func prettyPrints() throws {
        let expected = "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": []\n}"
        #expect(try json(expected).pretty == expected)
    }

    /// Large enough to be indexed, with strings that look like structure.
    @Test func takingApartAndRebuildingGivesTheSameText() throws {
        var random = SeededGenerator(state: 1)
        for _ in 0..<40 {
            let document = JSON(array: (0..<8).map { _ in randomValue(depth: 4, using: &random) })
            let parsed = try json(document.pretty)
            #expect(parsed.isIdentical(to: document))
            #expect(rebuilt(parsed, reversed: false).isIdentical(to: document))
            let reordered = rebuilt(parsed, reversed: true)
            #expect(reordered == document)
            #expect(reordered.semanticHash == document.semanticHash)
        }
    }

    @Test func damagedTrustedTextIsReadWithinItsBounds() {
        let whole = Array(repeated(#"[{"a":"b\\\"c","d":[1,2"#, 30).utf8)
        for length in stride(from: 0, to: whole.count, by: 7) {
            let value = JSON(trusted: Array(whole.prefix(length)))
            #expect(value.elements?.allSatisfy { $0.byteCount < length } ?? true)
        }
    }

    private func randomValue(depth: Int, using random: inout SeededGenerator) -> JSON {
        let words = ["", "]", "}{", "\\", "\"", "\\\",", "a:b", "é\u{85}", "a longer text than a word"]
        let count = Int.random(in: 0...4, using: &random)
        switch Int.random(in: 0..<(depth > 0 ? 7 : 3), using: &random) {
        case 0: return JSON(Int.random(in: -999...999, using: &random))
        case 1: return JSON(words.randomElement(using: &random) ?? "")
        case 2: return count == 0 ? .null : JSON(count > 2)
        case 3, 4: return JSON(array: (0..<count).map { _ in randomValue(depth: depth - 1, using: &random) })
        default:
            let names = words.shuffled(using: &random).prefix(count)
            return JSON(members: names.map { ($0, randomValue(depth: depth - 1, using: &random)) })
        }
    }

    private func rebuilt(_ value: JSON, reversed: Bool) -> JSON {
        if let elements = value.elements { return JSON(array: elements.map { rebuilt($0, reversed: reversed) }) }
        guard let members = value.members else { return value.string.map { JSON($0) } ?? value }
        let ordered = reversed ? members.reversed() : members
        return JSON(members: ordered.map { ($0.name, rebuilt($0.value, reversed: reversed)) })
    }
}
