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
            "+ Pot › Lid  in items[1].parts",
            "  + id  7",
        ]
        #expect(try lines(changes) == expected)
    }

    @Test func aRecordSaysWhereItIs() throws {
        let changes = """
            [{"op":"removed","path":"/open/id=1","label":"Fix login","old":{"id":1}},
             {"op":"added","path":"/closed/id=1","label":"Fix login","to":2,"new":{"id":1}},
             {"op":"added","path":"/allow/@=a.example","label":"a.example","new":"a.example"},
             {"op":"changed","path":"/deny/3/port","label":"b.example","old":true,"new":false},
             {"op":"added","path":"/users/43","new":{"name":"Cy"}},
             {"op":"removed","path":"/users/42","old":{"age":2}}]
            """
        let expected = [
            "- Fix login  in open", "+ Fix login  in closed, new at #2", "+ a.example  in allow",
            "~ b.example  at deny[3]", "+ Cy  at users[43]", "- users[42]",
        ]
        #expect(try lines(changes).filter { !$0.hasPrefix(" ") } == expected)
    }

    @Test func stringsAreNotSubtracted() throws {
        let changes = #"[{"op":"changed","path":"/version","old":"1.9","new":"1.10"}]"#
        #expect(try lines(changes) == ["~ version  1.9 → 1.10"])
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

    @Test func aTextWithoutSpacesIsComparedByItsCharacters() {
        let notice = { (hour: Int) in "不要不急の外出を控えてください。避難所は\(hour)時に開設されます。詳しくは区役所まで。" }
        #expect(
            WordDiff.pieces(from: notice(15), to: notice(18))
                == [.same("… い。避難所は"), .removed("15"), .added("18"), .same("時に開設され …")])
        let run = String(repeating: "A", count: 1000)
        #expect(WordDiff.pieces(from: run + "b", to: run + "c") == [.same("… AAAAAA"), .removed("b"), .added("c")])
    }

    @Test func manyEditsAndALongInsertionAreAllFound() {
        let old = (0..<5000).map { "w\($0)" }
        var new = old.indices.map { $0 % 20 == 0 ? "X" : old[$0] }
        new.insert(contentsOf: (0..<600).map { "n\($0)" }, at: 1010)
        let pieces = WordDiff.pieces(from: old.joined(separator: " "), to: new.joined(separator: " "))
        let removed = pieces.compactMap { if case .removed(let text) = $0 { text } else { nil } }
        #expect(removed.count > 240)
        #expect(removed.suffix(2) == ["w4960", "w4980"])
        #expect(pieces.prefix(2) == [.removed("w0"), .added("X")])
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
