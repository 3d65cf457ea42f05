import Display
import Documents
import Testing

@Suite struct TableTests {
    private func lines(_ json: String, width: Int? = nil) throws -> [String] {
        try Outline.lines(of: JSON(parsing: json), width: width).map(\.text)
    }

    @Test func columnsLineUpWithWideCharacters() throws {
        let table = try lines(#"[{"name":"夜に駆ける","n":1},{"name":"👩‍👩‍👧 ok","n":20},{"name":"Cafe\u0301","n":300}]"#)
        #expect(table == ["NAME          N", "夜に駆ける    1", "👩‍👩‍👧 ok        20", "Café        300"])
    }

    @Test(arguments: 1...90) func fitsAnyWidth(width: Int) throws {
        let json = #"""
            [{"id":"17","rank":1,"name":"夜に駆ける夜に駆ける夜に駆ける","artist":"A rather long name 🎸","url":"https://a.example/1"}]
            """#
        let widest = try lines(json, width: width).map(\.displayWidth).max()
        #expect(try #require(widest) <= width)
    }

    @Test func linksGoBeforeNamesAreCut() throws {
        let json = #"[{"id":"7","rank":1,"name":"Harbour Lights","url":"https://a.example/songs/7"}]"#
        #expect(try lines(json, width: 30) == ["RANK  NAME            ID", "   1  Harbour Lights  7"])
        #expect(try lines(json, width: 17) == ["RANK  NAME", "   1  Harbour Li…"])
    }

    @Test func numbersAreNeverCut() throws {
        let table = try lines(#"[{"name":"a long enough name","n":123456789012345}]"#, width: 28)
        #expect(table.last == "a long eno…  123456789012345")
    }

    @Test func nothingIsCutWithoutAWidth() throws {
        let long = String(repeating: "x", count: 500)
        let table = try lines(#"[{"a":"\#(long)","b":"1"},{"a":"y","b":"2"}]"#)
        #expect(table[1] == long + "  1")
        #expect(table[2].count == 103)
    }

    @Test func controlCharactersNeverPass() throws {
        let hostile = #"\u001b[2J\u009b1m\n\u202ex"#
        let documents = [#""\#(hostile)""#, #"{"\#(hostile)":"\#(hostile)"}"#, #"[{"\#(hostile)":["\#(hostile)"]}]"#]
        for document in documents {
            let text = try lines(document).joined()
            #expect(text.includes("[2J1m x"))
            #expect(text.unicodeScalars.allSatisfy { (0x20..<0x7F).contains($0.value) })
        }
    }

    @Test func objectsAreNamesAndValuesWithTheirListsBelow() throws {
        let outline = try lines(#"{"title":"News","at":{"x":1,"y":[2,3]},"items":[{"title":"One"}],"none":[]}"#)
        #expect(outline == ["title  News", "at.x   1", "at.y   2, 3", "none   []", "", "items", "TITLE", "One"])
    }

    @Test func longValuesWrapBetweenWords() throws {
        #expect(try lines(#"{"a":"one two three 夜夜夜夜夜"}"#, width: 10) == ["a  one two", "   three", "   夜夜夜", "   夜夜"])
    }

    @Test func colourIsOnlyInTheColouredText() {
        let line = Line([Span("ok", .good), Span("!")])
        #expect(line.text == "ok!")
        #expect(line.coloured == "\u{1B}[32mok\u{1B}[0m!")
    }

    @Test func feedsCompareValueByValue() throws {
        let first = try JSON(parsing: #"{"t":12.4,"sky":"rain","only":1,"items":[{"name":"A","artist":"B"}]}"#)
        let second = try JSON(parsing: #"{"sky":"fog","t":12.7,"items":[{"name":"C"}],"late":2}"#)
        let comparison = SideBySide(("home", first), ("away", second))
        let expected = [
            "          home    away  difference",
            "t         12.4    12.7        +0.3",
            "sky       rain    fog",
            "only      1       -",
            "items[0]  A by B  C",
            "late      -       2",
        ]
        #expect(comparison.table.lines(width: nil).map(\.text) == expected)
        #expect(
            comparison.json["values"]?[0]?.description == #"{"path":"/t","first":12.4,"second":12.7,"difference":0.3}"#)
    }
}
