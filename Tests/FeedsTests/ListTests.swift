import Documents
import Testing
import Timekeeping

@testable import Feeds

@Suite struct ValueTests {
    @Test func spellingIsNoChange() throws {
        let feed = try Watcher(#"{"a":12,"b":"ü","c":[0]}"#)
        #expect(try feed.poll(#"{"c":[-0.0],"b":"\u00fc","a":1.20e1}"#) == [])
        #expect(feed.verdict.memory == nil)
    }

    @Test func typesAndAbsenceCount() throws {
        let feed = try Watcher(#"{"a":1,"b":{"x":1},"c":null,"e~/":[]}"#)
        let changes = try feed.poll(#"{"a":"1","b":[1],"d":null,"e~/":{}}"#)
        #expect(
            changes == [
                #"changed /a 1 "1""#, #"changed /b {"x":1} [1]"#, "added /d", "changed /e~0~1 [] {}", "removed /c",
            ])
    }

    @Test func theWholeDocumentHasTheEmptyPath() throws {
        #expect(try Watcher("1").poll("2") == ["changed  1 2"])
    }

    @Test func theDeepestDocumentIsCompared() throws {
        func nested(_ leaf: Int) -> String {
            String(repeating: #"{"a":["#, count: 128) + "\(leaf)" + String(repeating: "]}", count: 128)
        }
        let feed = try Watcher(nested(1), confirm: 2)
        #expect(try feed.poll(nested(2)) == [])
        #expect(try feed.poll(nested(2)) == ["changed \(String(repeating: "/a/0", count: 128)) 1 2"])
    }

    @Test func changesAndErrorsSurviveJSON() {
        let crossing = Change(op: .crossed, path: "/a", label: "A", old: .null, new: 3, level: 2, direction: .up)
        let move = Change(op: .moved, path: "/id=1", from: 2, to: 1)
        let error = PollError(.http, "busy", status: 503)
        #expect(Change(json: crossing.json) == crossing)
        #expect(Change(json: move.json) == move)
        #expect(PollError(json: error.json) == error)
    }
}

@Suite struct KeyedListTests {
    @Test func orderMeansNothing() throws {
        let feed = try Watcher(items("abc"))
        #expect(try feed.poll(items("cab")) == [])
        #expect(try feed.poll(items("adc")) == ["added /id=d", "removed /id=b"])
        #expect(try feed.poll("[]") == ["removed /id=a", "removed /id=d", "removed /id=c"])
        #expect(try feed.poll(items("z")) == ["added /id=z"])
    }

    @Test func keysAreEscapedAndNumbersShortened() throws {
        let feed = try Watcher(#"[{"id":1.50,"v":1}]"#)
        let changes = try feed.poll(#"[{"id":15e-1,"v":2},{"id":"a/b~#"},{"id":1e2}]"#)
        #expect(changes == ["changed /id=1.5/v 1 2", "added /id=a~1b~0~2", "added /id=100"])
    }

    @Test func itemsThatShareAKeyAreAllKept() throws {
        let (a, b, c) = (#"{"id":1,"v":"a"}"#, #"{"id":1,"v":"b"}"#, #"{"id":1,"v":"c"}"#)
        let feed = try Watcher("[\(a)]")
        #expect(try feed.poll("[\(a),\(b)]") == ["added /id=1#2"])
        #expect(try feed.poll("[\(b),\(a)]") == [])
        #expect(try feed.poll("[\(b),\(c)]") == [#"changed /id=1#2/v "a" "c""#])
        #expect(try feed.poll("[\(c)]") == ["removed /id=1"])
    }

    @Test func oneItemWithoutAnIDMakesASequence() throws {
        let feed = try Watcher(#"[{"x":0},{"id":1,"v":1}]"#)
        #expect(try feed.poll(#"[{"x":0},{"id":1,"v":2}]"#) == ["changed /1/v 1 2"])
    }

    @Test func anItemThatLacksTheChosenKeyIsKnownByItsContent() throws {
        let feed = try Watcher(#"[{"k":1},{"x":1}]"#, lists: [ListRule(path: path("$"), key: "k")])
        #expect(try feed.poll(#"[{"x":1},{"k":1},{"x":2}]"#) == ["added /2"])
    }

    @Test func changesCarryTheNearestLabel() throws {
        let feed = try Watcher(#"{"name":"top","v":1,"l":[{"id":1,"name":"A","t":[1]},{"id":2,"title":"B"}]}"#)
        try feed.poll(#"{"name":"top","v":2,"l":[{"id":1,"name":"A","t":[1,2]},{"id":3}]}"#)
        #expect(feed.verdict.changes.map(\.label) == [nil, "A", "3", "B"])
    }
}

@Suite struct DeclaredKeyTests {
    private func watch(_ first: String, _ keying: Keying) throws -> Watcher {
        var list = try ListRule(path: path("$"))
        list.keying = keying
        return try Watcher(first, lists: [list])
    }

    @Test func aKeyMayBeAPath() throws {
        let list = try ListRule(path: path("$"), key: "m.n")
        let feed = try Watcher(#"[{"m":{"n":1},"v":1},{"m":{"n":2},"v":1}]"#, lists: [list])
        #expect(try feed.poll(#"[{"m":{"n":2.0},"v":2},{"m":{"n":1},"v":1}]"#) == ["changed /m.n=2/v 1 2"])
        #expect(feed.verdict.changes.map(\.label) == ["2"])
        #expect(feed.verdict.warnings == [])
        #expect(list.key == "m.n")
    }

    @Test func aKeyMayHaveSeveralParts() throws {
        let feed = try watch(#"[{"p":"1/8","s":"A"},{"p":"1/8","s":"B,C"}]"#, .by(ItemKey(["p", "s"])))
        #expect(
            try feed.poll(#"[{"p":"2/8","s":"A"},{"p":"1/8","s":"A"}]"#) == [
                "added /p=2~18,s=A", "removed /p=1~18,s=B~3C",
            ])
        #expect(feed.verdict.changes.map(\.label) == ["2/8, A", "1/8, B,C"])
        try feed.poll(#"[{"p":"2/8"}]"#)
        #expect(feed.verdict.warnings == [#"no item of the list $ has the key "p" with "s""#])
    }

    @Test func theItemItselfMakesASet() throws {
        let feed = try watch(#"["a","b",{"x":1},[2]]"#, .by(ItemKey(["@"])))
        #expect(try feed.poll(#"[[2],"b",{"x":1},"a"]"#) == [])
        #expect(try feed.poll(#"[[2],"c","a","a",{"x":1}]"#) == ["added /@=c", "added /@=a#2", "removed /@=b"])
        #expect(try watch(#"[{"x":1},{"x":2}]"#, .by(ItemKey(["@"]))).poll(#"[{"x":2},{"x":1}]"#) == [])
    }

    @Test(arguments: ["id", "orderId"]) func noKeyMakesASequence(name: String) throws {
        let feed = try watch(#"[{"\#(name)":7}]"#, .off)
        #expect(try feed.poll(#"[{"\#(name)":8}]"#) == ["changed /0/\(name) 7 8"])
    }

    @Test func aPositionalListIsComparedIndexByIndex() throws {
        var list = try ListRule(path: path("$"))
        list.positional = true
        let feed = try Watcher("[0,5,10,20]", lists: [list], rules: [Rule(path: path("[*]"), levels: [60])])
        #expect(try feed.poll("[5,10,20,90]") == ["crossed /3 up 60 20 90"])
        #expect(try feed.poll("[10,20,90]") == ["crossed /2 up 60 20 90", "removed /3"])
        #expect(try Watcher(items("a"), lists: [list]).poll(items("ba")) == [#"changed /0/id "a" "b""#, "added /1"])
    }
}

@Suite struct SequenceTests {
    @Test(arguments: [
        ("[1,2,3]", "[0,1,2,3]", ["added /0"]),
        ("[1,2,3,4]", "[2,3,5,4]", ["added /2", "removed /0"]),
        ("[1,2,3]", "[0,1,9,3]", ["added /0", "changed /2 2 9"]),
        ("[1,0,0,0,1]", "[2,0,1,0,2]", ["changed /0 1 2", "changed /2 0 1", "changed /4 1 2"]),
        ("[7,7,7]", "[7,7]", ["removed /2"]),
        (#"[{"a":1,"b":1}]"#, #"[{"b":1,"a":2}]"#, ["changed /0/a 1 2"]),
    ])
    func editsAreFew(old: String, new: String, changes: [String]) throws {
        #expect(try Watcher(old).poll(new) == changes)
    }

    @Test func quietMembersDoNotHideWhichItemIsWhich() throws {
        let feed = try Watcher(#"[{"n":"a","t":1},{"n":"b","t":1}]"#, rules: [Rule(path: path("[*].t"), quiet: true)])
        #expect(try feed.poll(#"[{"n":"z","t":2},{"n":"a","t":2},{"n":"b","t":2}]"#) == ["added /0"])
    }

    @Test func baselinesFollowItemsPastAnInsertion() throws {
        let rule = try Rule(path: path("[*].p"), minChange: .absolute(5))
        let feed = try Watcher(#"[{"n":"a","p":10},{"n":"b","p":50}]"#, rules: [rule])
        #expect(try feed.poll(#"[{"n":"z","p":0},{"n":"a","p":13},{"n":"b","p":51}]"#) == ["added /0"])
        #expect(try feed.poll(#"[{"n":"z","p":0},{"n":"a","p":15},{"n":"b","p":52}]"#) == ["changed /1/p 10 15"])
    }
}

@Suite struct RankedListTests {
    private func chart(_ first: String, moves: Moves? = nil, minMove: Int? = nil, confirm: Int = 1) throws -> Watcher {
        let list = try ListRule(path: path("$"), ranked: true, moves: moves, minMove: minMove)
        return try Watcher(items(first), lists: [list], confirm: confirm)
    }

    @Test(arguments: [
        ("abcd", "xabc", ["added /id=x to 1", "removed /id=d from 4"]),
        ("abcd", "bcda", ["moved /id=a from 1 to 4"]),
        ("ab", "ba", ["moved /id=b from 2 to 1"]),
        ("abc", "cba", ["moved /id=c from 3 to 1", "moved /id=a from 1 to 3"]),
        ("ab", "xba", ["added /id=x to 1", "moved /id=a from 1 to 3"]),
        ("ab", "xyba", ["added /id=x to 1", "added /id=y to 2", "moved /id=b from 2 to 3"]),
    ])
    func fewestMoves(old: String, new: String, changes: [String]) throws {
        #expect(try chart(old).poll(items(new)) == changes)
    }

    @Test func everyMoveOnRequest() throws {
        let changes = try chart("ab", moves: .all).poll(items("xab"))
        #expect(changes == ["added /id=x to 1", "moved /id=a from 1 to 2", "moved /id=b from 2 to 3"])
    }

    @Test func smallMovesAreLeftOut() throws {
        #expect(try chart("abcdef", minMove: 3).poll(items("bafcde")) == ["moved /id=f from 6 to 3"])
    }

    @Test func plainValuesCanBeRanked() throws {
        let feed = try Watcher(#"["a","b","c"]"#, lists: [ListRule(path: path("$"), ranked: true)])
        #expect(try feed.poll(#"["c","a","b"]"#) == ["moved /0 from 3 to 1"])
    }

    @Test func aMoveWaitsForConfirmation() throws {
        let feed = try chart("abcd", confirm: 2)
        #expect(try feed.poll(items("dabc")) == [])
        #expect(try feed.poll(items("abcd")) == [])
        #expect(feed.verdict.memory == nil)
        #expect(try feed.poll(items("xabc")) == [])
        #expect(try feed.poll(items("xcab")) == ["added /id=x to 1", "removed /id=d from 4"])
        #expect(try feed.poll(items("xcab")) == ["moved /id=c from 4 to 2"])
        #expect(feed.verdict.memory == nil)
    }
}

@Suite struct WindowTests {
    private func window(_ first: String) throws -> Watcher {
        try Watcher(first, lists: [ListRule(path: path("$"), window: true)])
    }

    @Test func leavingAndReturningAreNoChange() throws {
        let feed = try window(items("ba"))
        #expect(try feed.poll(items("cb")) == ["added /id=c"])
        #expect(try feed.poll("[]") == [])
        #expect(try feed.poll("[]") == [])
        #expect(try feed.poll(items("dcba")) == ["added /id=d"])
        #expect(feed.verdict.memory == nil)
    }

    @Test func anItemIsForgottenAfterRetention() throws {
        let feed = try window(items("abc"))
        feed.edit { $0.retention = .seconds(100) }
        try feed.poll(items("a"))
        feed.time = noon + .seconds(100)
        #expect(try feed.poll(items("ab")) == [])
        feed.time = noon + .seconds(101)
        #expect(try feed.poll(items("abc")) == ["added /id=c"])
    }

    @Test func eachOfSeveralWithOneKeyIsRemembered() throws {
        let feed = try window(items("ggg"))
        try feed.poll("[]")
        #expect(try feed.poll(items("gggg")) == ["added /id=g#4"])
    }

    @Test func aLongKeyIsRememberedBriefly() throws {
        let list = #"[{"id":"\#(String(repeating: "k", count: 5000))"}]"#
        let feed = try window(list)
        try feed.poll("[]")
        #expect(try #require(feed.verdict.memory).byteCount < 200)
        #expect(try feed.poll(list) == [])
    }

    @Test func itemsWithoutAKeyAreRememberedByMeaning() throws {
        let feed = try window(#"[{"a":1,"b":2}]"#)
        #expect(try feed.poll(#"["new"]"#) == ["added /0"])
        #expect(try feed.poll(#"["new",{"b":2.0,"a":1}]"#) == [])
    }
}

@Suite struct DeltaTests {
    @Test func everyItemIsAddedAndAnEmptyReplyIsNothing() throws {
        let feed = try Watcher(recipe("json") { $0.delta = true }, first: items("a"))
        #expect(try feed.poll(items("ab")) == ["added /id=a", "added /id=b"])
        #expect(try feed.poll("[]") == [])
        #expect(try feed.poll("") == [])
        #expect(try feed.poll("[5,5]") == ["added /0", "added /1"])
        #expect(try feed.poll(#"{"text":"hi"}"#) == ["added "])
    }
}
