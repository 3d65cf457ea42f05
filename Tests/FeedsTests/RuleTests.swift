import Documents
import Testing

@testable import Feeds

private func watch(_ first: String, confirm: Int = 1, _ configure: (inout Rule) throws -> Void) throws -> Watcher {
    var rule = try Rule(path: path("$"))
    try configure(&rule)
    return try Watcher(first, rules: [rule], confirm: confirm)
}

@Suite struct ThresholdTests {
    @Test func driftAddsUpFromTheLastReportedValue() throws {
        let feed = try watch("[0.7]") { $0.minChange = .absolute(try number("0.1")) }
        #expect(try feed.poll("[0.76]") == [])
        #expect(try feed.poll("[0.8]") == ["changed /0 0.7 0.8"])
        #expect(feed.verdict.memory == nil)
        #expect(try feed.poll("[0.71]") == [])
    }

    @Test func aPercentageIsOfTheMagnitude() throws {
        let feed = try watch("[-200]") { $0.minChange = .percent(1) }
        #expect(try feed.poll("[-201.99]") == [])
        #expect(try feed.poll("[-198]") == ["changed /0 -200 -198"])
    }

    @Test func anyStepFromZeroReachesAPercentage() throws {
        let feed = try watch("[0]") { $0.minChange = .percent(50) }
        #expect(try feed.poll(#"["0"]"#) == [])
        #expect(try feed.poll("[0.001]") == ["changed /0 0 0.001"])
    }

    @Test func stringsThatSpellNumbersCountAsNumbers() throws {
        let feed = try watch(#"["10"]"#) { $0.minChange = .absolute(1) }
        #expect(try feed.poll("[10]") == [])
        #expect(try feed.poll(#"["10.5"]"#) == [])
        #expect(try feed.poll(#"["n/a"]"#) == [#"changed /0 "10" "n/a""#])
        #expect(try feed.poll("[10.1]") == [#"changed /0 "n/a" 10.1"#])
    }

    @Test func baselinesFollowKeyedItems() throws {
        let feed = try watch(#"[{"id":"a","p":10},{"id":"b","p":50}]"#) { $0.minChange = .absolute(5) }
        #expect(try feed.poll(#"[{"id":"b","p":53},{"id":"a","p":13}]"#) == [])
        #expect(try feed.poll(#"[{"id":"a","p":14},{"id":"b","p":55}]"#) == ["changed /id=b/p 50 55"])
    }

    @Test func aKeyIsNeverHeldBack() throws {
        let feed = try watch(#"[{"id":1}]"#) { $0.minChange = .absolute(5) }
        #expect(try feed.poll(#"[{"id":2}]"#) == ["added /id=2", "removed /id=1"])
    }
}

@Suite struct LevelTests {
    @Test func hysteresisStopsChatter() throws {
        let feed = try watch("[9]") { ($0.levels, $0.hysteresis) = ([10], 2) }
        #expect(try feed.poll("[11]") == [])
        #expect(try feed.poll("[12]") == ["crossed /0 up 10 11 12"])
        #expect(try feed.poll("[8]") == [])
        #expect(try feed.poll("[13]") == [])
        #expect(try feed.poll("[7.9]") == ["crossed /0 down 10 13 7.9"])
    }

    @Test func aFirstValueAtTheLevelIsAbove() throws {
        #expect(try watch("[10]") { $0.levels = [10] }.poll("[9]") == ["crossed /0 down 10 10 9"])
    }

    @Test func levelsAreCrossedInTheOrderPassed() throws {
        let feed = try watch("[30]") { $0.levels = [10, 20, 10] }
        #expect(try feed.poll("[0]") == ["crossed /0 down 20 30 0", "crossed /0 down 10 30 0"])
    }

    @Test func aCrossingIsFromThePreviousPollAndAChangeFromTheLastReport() throws {
        let feed = try watch("[7]") { ($0.levels, $0.minChange) = ([10], .absolute(5)) }
        #expect(try feed.poll("[9]") == [])
        #expect(try feed.poll("[10]") == ["crossed /0 up 10 9 10"])
        #expect(try feed.poll("[7]") == ["crossed /0 down 10 10 7"])
        #expect(try feed.poll("[12]") == ["crossed /0 up 10 7 12", "changed /0 7 12"])
    }

    @Test func sidesFollowKeyedItems() throws {
        let feed = try watch(#"[{"id":"a","p":9},{"id":"b","p":11}]"#) { ($0.levels, $0.hysteresis) = ([10], 2) }
        #expect(try feed.poll(#"[{"id":"b","p":11},{"id":"a","p":11}]"#) == [])
        #expect(try feed.poll(#"[{"id":"a","p":12},{"id":"b","p":12}]"#) == ["crossed /id=a/p up 10 11 12"])
    }
}

@Suite struct QuietTests {
    @Test func aQuietValueMayChangeComeAndGo() throws {
        let feed = try Watcher(#"{"t":{"a":1},"v":1}"#, rules: [Rule(path: path("t"), quiet: true)])
        #expect(try feed.poll(#"{"t":{"b":2},"v":1}"#) == [])
        #expect(try feed.poll(#"{"v":1}"#) == [])
        #expect(try feed.poll(#"{"t":5,"v":2}"#) == ["changed /v 1 2"])
    }

    @Test func aParentIsReportedWholeWithItsQuietParts() throws {
        let feed = try Watcher("{}", rules: [Rule(path: path("p.t"), quiet: true)])
        #expect(try feed.poll(#"{"p":{"t":1}}"#) == ["added /p"])
        #expect(feed.verdict.changes.first?.new == ["t": 1])
        #expect(try feed.poll("{}") == ["removed /p"])
    }

    @Test func theLastRuleDecidesWhateverItsDepth() throws {
        let (all, one) = try (Rule(path: path("$"), quiet: true), Rule(path: path("a"), quiet: false))
        let feed = try Watcher(#"{"a":1,"b":1}"#, rules: [all, one])
        #expect(try feed.poll(#"{"a":2,"b":2}"#) == ["changed /a 1 2"])
        #expect(try feed.poll(#"{"b":3}"#) == ["removed /a"])
        #expect(try Watcher(#"{"a":1}"#, rules: [one, all]).poll(#"{"a":2}"#) == [])
    }
}

@Suite struct ConfirmTests {
    @Test func aFlickerIsNotReported() throws {
        let feed = try Watcher(#"{"v":1}"#, confirm: 2)
        #expect(try feed.poll(#"{"v":2}"#) == [])
        #expect(feed.verdict.isConfirming)
        #expect(try feed.poll(#"{"v":1}"#) == [])
        #expect(!feed.verdict.isConfirming)
        #expect(try feed.poll(#"{"v":2}"#) == [])
        #expect(try feed.poll(#"{"v":3}"#) == ["changed /v 1 3"])
    }

    @Test func eachPathCountsForItself() throws {
        let feed = try Watcher(#"{"a":1,"b":1}"#, confirm: 2)
        #expect(try feed.poll(#"{"a":1,"c":1}"#) == [])
        #expect(try feed.poll(#"{"a":2,"c":2}"#) == ["added /c", "removed /b"])
        #expect(try feed.poll(#"{"a":2,"c":2}"#) == ["changed /a 1 2"])
    }

    @Test func onlyReportableDifferencesCount() throws {
        let feed = try watch("[0]", confirm: 2) { $0.minChange = .absolute(5) }
        for body in ["[6]", "[4]", "[6]"] { #expect(try feed.poll(body) == []) }
        #expect(try feed.poll("[7]") == ["changed /0 0 7"])
    }

    @Test func crossingsWaitToo() throws {
        let feed = try watch("[0]", confirm: 2) { $0.levels = [5] }
        for body in ["[6]", "[4]", "[6]"] { #expect(try feed.poll(body) == []) }
        #expect(try feed.poll("[7]") == ["crossed /0 up 5 6 7"])
    }

    @Test func anAdditionToASequenceIsConfirmedAsItShifts() throws {
        let feed = try Watcher(#"["x","y"]"#, confirm: 2)
        #expect(try feed.poll(#"["x","a","y"]"#) == [])
        #expect(try feed.poll(#"["b","x","a","y"]"#) == ["added /2"])
        #expect(try feed.poll(#"["b","x","a","y"]"#) == ["added /0"])
    }
}

@Suite struct EditedRuleTests {
    @Test func droppingAThresholdReportsWhatItHeldBack() throws {
        let feed = try watch("[1]") { $0.minChange = .absolute(5) }
        try feed.poll("[2]")
        feed.edit { $0.rules = [] }
        #expect(try feed.poll("[2]") == ["changed /0 1 2"])
    }

    @Test func whatWasQuietIsNotReportedAfterwards() throws {
        let feed = try watch("[1]") { $0.quiet = true }
        try feed.poll("[2]")
        feed.edit { $0.rules = [] }
        #expect(try feed.poll("[2]") == [])
    }

    @Test func aNewLevelStartsFromThePreviousValue() throws {
        let feed = try watch("[9]") { ($0.levels, $0.hysteresis) = ([10], 2) }
        try feed.poll("[11]")
        feed.edit { $0.rules[0].levels = [5] }
        #expect(try feed.poll("[11]") == [])
        #expect(feed.verdict.memory == nil)
    }

    @Test func memoryOfTheReleasedFormatIsRead() throws {
        let memory = try json(
            """
            {"reported": {"v": 1, "p": 8, "l": []}, "notes": [
              {"at": ["v"], "polls": 1},
              {"at": ["p"], "last": 11, "sides": [{"level": 10, "above": false, "polls": 1}]},
              {"at": ["l"], "arriving": {"id=a": 1}, "gone": {"id=b": [1800014400000]}}]}
            """)
        let comparison = try Comparison(
            lists: [ListRule(path: path("l"), window: true)],
            rules: [Rule(path: path("p"), minChange: .absolute(9), levels: [10])], confirm: 2)
        let new = try json(#"{"v":2,"p":12,"l":\#(items("ab"))}"#)
        let verdict = try comparison.compare(previous: new, memory: memory, new: new, at: noon)
        #expect(verdict.changes.map(\.line) == ["changed /v 1 2", "crossed /p up 10 11 12", "added /l/id=a"])
    }
}

@Suite struct WarningTests {
    @Test func aUsersPathThatMatchesNothingIsNamed() throws {
        let lists = try [
            ListRule(path: path("rows"), key: "sku"), ListRule(path: path("v")), ListRule(path: path("x")),
        ]
        let feed = try Watcher(#"{"v":1,"rows":[{"id":1}]}"#, lists: lists, rules: [Rule(path: path("pirce"))])
        let warnings = [
            "the rule path pirce matches nothing", #"no item of the list rows has the key "sku""#,
            "the list path v is not a list", "the list path x matches nothing",
        ]
        #expect(feed.verdict.warnings == warnings)
        try feed.poll(#"{"v":1,"rows":[{"id":1}]}"#)
        #expect(feed.verdict.warnings == warnings)
    }

    @Test func aProvidersPathIsNot() throws {
        #expect(try Watcher(recipe("open-meteo"), first: #"{"current":{"weather_code":0}}"#).verdict.warnings == [])
    }
}
