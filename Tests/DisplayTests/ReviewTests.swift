import Display
import Documents
import Testing

@Suite struct ReviewTests {
    private func lines(_ changes: String, width: Int? = nil) throws -> [String] {
        try Review(changes: JSON(parsing: changes).eachElement).lines(width: width).map(\.text)
    }

    @Test func theChangesOfARecordAreTogetherUnderItsName() throws {
        let changes = """
            [{"op":"changed","path":"/items/0/price","label":"Kettle","old":9.5,"new":10},
             {"op":"moved","path":"/items/0","label":"Kettle","from":3,"to":1},
             {"op":"changed","path":"/items/0/size","label":"Kettle","old":1,"new":"1"},
             {"op":"removed","path":"/items/0","label":"Pan","old":{"name":"Pan"}},
             {"op":"added","path":"/items/1/parts/id=7","label":"Lid","record":"Pot","new":{"id":7}},
             {"op":"changed","path":"/open","old":true,"new":""}]
            """
        let expected = [
            "~ open  true → \"\"",
            "~ Kettle  up from #3 to #1",
            "  ~ price  9.5 → 10  (+0.5)",
            "  ~ size   1   → \"1\"",
            "- Pan",
            "  - name  Pan",
            "+ Pot › Lid",
            "  + id  7",
        ]
        #expect(try lines(changes) == expected)
    }

    @Test func aCrossingAndItsChangeAreOneRow() throws {
        let changes = """
            [{"op":"crossed","path":"/t","level":0,"direction":"down","old":1,"new":-1},
             {"op":"changed","path":"/t","old":1,"new":-1},
             {"op":"changed","path":"/rows","counts":{"added":300000}}]
            """
        #expect(
            try lines(changes) == ["~ t     1 → -1  (fell below 0, -2)", "~ rows  (300000 added: too many to list)"])
    }

    @Test func aLongRowGoesOnBelow() throws {
        let changes = #"[{"op":"added","path":"/note","new":"one two three four five six"}]"#
        #expect(try lines(changes, width: 22) == ["+ note  one two three", "        four five six"])
    }

    @Test func editsFarApartInALongTextAreFoundAndTheRestIsCut() {
        var words = (0..<50_000).map { "w\($0)" }
        let old = words.joined(separator: " ")
        words[1] = "first"
        words.remove(at: 49_998)
        let expected: [WordDiff.Piece] = [
            .same("w0"), .removed("w1"), .added("first"),
            .same("w2 w3 w4 w5 w6 w7 … w49992 w49993 w49994 w49995 w49996 w49997"), .removed("w49998"), .same("w49999"),
        ]
        #expect(WordDiff.pieces(from: old, to: words.joined(separator: " ")) == expected)
    }

    @Test func textsWithLittleInCommonAreShownWhole() {
        let old = (0..<1000).map { "a\($0)" }.joined(separator: " ")
        let new = (0..<1000).map { "b\($0)" }.joined(separator: " ")
        #expect(WordDiff.pieces(from: old, to: new) == [.removed(old), .added(new)])
    }

    /// All pairs of texts of up to four words, of three.
    @Test func thePiecesMakeUpBothTexts() {
        var texts = [""]
        for _ in 0..<4 { texts = [""] + texts.flatMap { text in ["a", "b", "c"].map { "\($0) \(text)".trimmed } } }
        for old in texts {
            for new in texts where old != new {
                var sides: (old: [String], new: [String]) = ([], [])
                for piece in WordDiff.pieces(from: old, to: new) {
                    switch piece {
                    case .same(let text): sides = (sides.old + [text], sides.new + [text])
                    case .removed(let text): sides.old.append(text)
                    case .added(let text): sides.new.append(text)
                    }
                }
                #expect(sides.old.joined(separator: " ") == old && sides.new.joined(separator: " ") == new)
            }
        }
    }
}
