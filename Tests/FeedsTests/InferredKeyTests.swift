import Documents
import Testing

@testable import Feeds

/// A list of records from a header and rows, such as `table("id area", "1 North")`. Digits make a number.
func table(_ header: String, _ rows: String...) -> String {
    let names = header.split(separator: " ").map(String.init)
    let records = rows.map { row in
        let values = row.split(separator: " ").map { cell in Number(String(cell)).map { JSON($0) } ?? JSON(String(cell))
        }
        return JSON(members: zip(names, values).map { (name: $0, value: $1) })
    }
    return JSON(array: records).description
}

@Suite struct InferredKeyTests {
    private let replaced = ["added /0", "removed /0"]

    @Test(arguments: ["WebId", "outageNumber", "EVENT_ID", "@id", "eventid", "ref", "uuid", "name"])
    func aLoneRecordWithAnotherIDIsAnotherRecord(name: String) throws {
        let feed = try Watcher(table("\(name) kind homes", "K7 fault 10"))
        #expect(try feed.poll(table("\(name) kind homes", "K8 fault 57")) == replaced)
        #expect(feed.verdict.changes.map(\.label) == ["K8", "K7"])
    }

    @Test(arguments: [
        ("time", "2027-01-01T08:00:00Z", "2027-01-01T09:00:00Z"), ("observed", "08:00", "09:00"),
        ("dt", "1800000000", "1800003600"), ("seq", "41", "42"), ("bytes", "1677905", "1677999"), ("bid", "41", "42"),
        ("condition", "rain", "sun"), ("pressure", "1013hPa", "1009hPa"),
    ])
    func aLoneReadingIsEdited(name: String, old: String, new: String) throws {
        let feed = try Watcher(table("\(name) temp", "\(old) 1"))
        try feed.poll(table("\(name) temp", "\(new) 2"))
        #expect(feed.verdict.changes.map(\.path) == ["/0/\(name)", "/0/temp"])
    }

    @Test func orderIsToldAsTheFewestMoves() throws {
        let feed = try Watcher(table("sku n", "a 1", "b 1", "c 1", "d 1"))
        let changes = try feed.poll(table("sku n", "x 1", "d 2", "a 1", "c 1"))
        #expect(changes == ["added /0", "changed /1/n 1 2", "moved /1 from 4 to 2", "removed /1"])
    }

    @Test func aKeyMayBeOneLevelDown() throws {
        func feature(_ id: Int) -> String { #"{"type":"Feature","user":{"id":1},"properties":{"EVENT_ID":\#(id)}}"# }
        #expect(try Watcher("[\(feature(70))]").poll("[\(feature(71))]") == replaced)
    }

    @Test(arguments: ["OBJECTID", "recordId", "_id"]) func aRowNumberIsNoKey(row: String) throws {
        let feed = try Watcher(table("\(row) shelter beds", "1 Ash 5", "2 Elm 7"))
        let changes = try feed.poll(table("\(row) shelter beds", "1 Elm 7", "2 Oak 9"))
        #expect(changes == ["changed /0/\(row) 2 1", "added /1", "removed /0"])
    }

    @Test func anIDThatIsHandedOutAfreshIsNoKey() throws {
        let feed = try Watcher(table("itemId shelter beds", "510 Ash 5", "377 Elm 7"))
        let changes = try feed.poll(table("itemId shelter beds", "377 Ash 5", "902 Elm 7"))
        #expect(changes == ["changed /0/itemId 510 377", "changed /1/itemId 377 902"])
    }

    @Test func idsThatRunFromOneStillNameTheirRecords() throws {
        let feed = try Watcher(table("userId nick age", "1 al 30", "2 bo 41"))
        #expect(try feed.poll(table("userId nick age", "1 al 30", "2 bob 41")) == [#"changed /1/nick "bo" "bob""#])
        #expect(feed.verdict.changes.map(\.label) == ["2"])
    }

    @Test func anIDOutweighsAMemberThatHappensToAgree() throws {
        let feed = try Watcher(table("area countyId cause jobId homes", "North 4 wind 70 10", "South 9 ice 75 20"))
        let changes = try feed.poll(table("area countyId cause jobId homes", "North 4 wind 70 10", "South 9 ice 81 3"))
        #expect(changes == ["added /1", "removed /1"])
    }

    @Test func aRecordIsKnownWhenAllElseInItChanges() throws {
        let header = "at reads gauge level"
        let feed = try Watcher(table(header, "08:01 100 Ely 1", "08:02 200 Wye 2"))
        try feed.poll(table(header, "09:02 300 Wye 1", "09:01 200 Ely 3"))
        #expect(feed.verdict.changes.map(\.label) == ["Wye", "Wye", "Wye", "Ely", "Ely", "Ely", "Wye"])
        #expect(feed.verdict.changes.last?.op == .moved)
    }

    @Test(arguments: [
        ("hits", "100200", "100300", "100350"), ("seen", "08:01", "08:02", "09:00"),
        ("build", "a1b2c3d4", "e5f6a7b8", "c9d0e1f2"),
    ])
    func whatIsUniqueByChanceIsNoKey(name: String, first: String, second: String, later: String) throws {
        let feed = try Watcher(table("\(name) port load", "\(first) lan 1", "\(second) wan 2"))
        try feed.poll(table("\(name) port load", "\(first) lan 1", "\(later) wan 3"))
        #expect(feed.verdict.changes.map(\.path) == ["/1/\(name)", "/1/load"])
    }

    @Test func aNumberThatLastsOutweighsATextThatNeverDoes() throws {
        let feed = try Watcher(table("note bus wait", "early 4 1", "late 17 2", "full 9 3"))
        try feed.poll(table("note bus wait", "near 4 5", "far 17 6", "here 9 7"))
        #expect(feed.verdict.changes.map(\.op) == Array(repeating: .changed, count: 6))
        try feed.poll(table("note bus wait", "gone 9 0", "stuck 4 8", "empty 17 11"))
        #expect(feed.verdict.changes.map(\.label) == ["9", "9", "4", "4", "17", "17", "9"])
    }

    @Test func serialNumbersNeedNoTellingName() throws {
        let feed = try Watcher(table("area job homes", "North 206203 10", "South 206237 19"))
        #expect(
            try feed.poll(table("area job homes", "North 206203 10", "South 206301 57", "East 206305 1")).count == 3)
        #expect(feed.verdict.changes.map(\.label) == ["206301", "206305", "206237"])
    }

    @Test func aSeriesThatSlidesIsKnownByItsTimes() throws {
        let feed = try Watcher(table("time temp", "08:00 1", "09:00 2", "10:00 3"))
        let changes = try feed.poll(table("time temp", "09:00 4", "10:00 5", "11:00 6"))
        #expect(changes == ["changed /0/temp 2 4", "changed /1/temp 3 5", "added /2", "removed /0"])
    }

    @Test func aRecordListedTwiceDoesNotSpoilTheKey() throws {
        let feed = try Watcher(table("jobId n", "70 1", "75 1", "70 1", "80 1"))
        #expect(try feed.poll(table("jobId n", "75 1", "70 1", "90 1")) == ["added /2", "removed /0", "removed /3"])
    }

    @Test func twoMembersMayIdentifyTogether() throws {
        let feed = try Watcher(table("host check ms", "a ping 1", "a disk 1", "b ping 1", "b disk 1"))
        let changes = try feed.poll(table("host check ms", "a ping 1", "a disk 2", "b ping 1", "c disk 1"))
        #expect(changes == ["changed /1/ms 1 2", "added /3", "removed /3"])
    }

    @Test func aCorrectedNameIsAnEditIfAllElseAgrees() throws {
        let feed = try Watcher(table("name price stock", "Tae 3 10", "Jam 4 20"))
        #expect(try feed.poll(table("name price stock", "Tea 3 10", "Jam 4 20")) == [#"changed /0/name "Tae" "Tea""#])
    }

    @Test func plainNumbersAreASequence() throws {
        let feed = try Watcher(table("x y", "1 2", "3 4"))
        #expect(try feed.poll(table("x y", "1 2", "5 6")) == ["changed /1/x 3 5", "changed /1/y 4 6"])
    }

    @Test(arguments: ["$[0].n", "$.0.n", "$[-1:].n", "$..[0].n"]) func aRuleThatNamesAnIndexKeepsASequence(text: String)
        throws
    {
        let feed = try Watcher(table("jobId n", "70 1"), rules: [Rule(path: path(text), minChange: .absolute(5))])
        #expect(try feed.poll(table("jobId n", "71 2")) == ["changed /0/jobId 70 71"])
    }

    @Test func soDoesAReadersPath() throws {
        func changes(watching text: String) throws -> [String] {
            var comparison = Comparison()
            comparison.watchedPaths = [try #require(Pointer(text))]
            let old: JSON = ["l": [["jobId": 70]]]
            return try comparison.compare(previous: old, memory: nil, new: ["l": [["jobId": 71]]], at: noon).changes
                .map(\.line)
        }
        #expect(try changes(watching: "/l/0/jobId") == ["changed /l/0/jobId 70 71"])
        #expect(try changes(watching: "/l") == ["added /l/0", "removed /l/0"])
    }

    @Test func aQuietIDDoesNotMakeARecordNew() throws {
        let feed = try Watcher(table("jobId n", "70 1"), rules: [Rule(path: path("[*].jobId"), quiet: true)])
        #expect(try feed.poll(table("jobId n", "71 1")) == [])
    }

    private func level(at text: String) throws -> [Rule] { [Rule(path: try path(text), levels: [5])] }

    @Test func aLoneReadingCrossesALevelWhateverItsID() throws {
        let feed = try Watcher(table("sampleId depth", "90 4"), rules: level(at: "[*].depth"))
        #expect(try feed.poll(table("sampleId depth", "91 7")).last == "crossed /0/depth up 5 4 7")
    }

    @Test func butNotIfItIsOfSomethingElse() throws {
        let feed = try Watcher(table("sampleId site depth", "90 Ely 4"), rules: level(at: "[*].depth"))
        #expect(try feed.poll(table("sampleId site depth", "91 Wye 7")) == replaced)
    }

    @Test(arguments: ["station", "gauge"]) func aSteadyNameOutweighsTheIDsOfReadings(name: String) throws {
        let header = "sampleId \(name) depth"
        let feed = try Watcher(table(header, "90 Ely 4", "95 Wye 1"), rules: level(at: "[*].depth"))
        let changes = try feed.poll(table(header, "120 Ely 7", "124 Wye 2"))
        #expect(
            changes == ["changed /0/sampleId 90 120", "crossed /0/depth up 5 4 7", "changed /1/sampleId 95 124"])
    }

    @Test func evenIfOnlyOneReadingIsNew() throws {
        let header = "sampleId station depth"
        let feed = try Watcher(table(header, "90 Ely 4", "95 Wye 1"), rules: level(at: "[*].depth"))
        #expect(try feed.poll(table(header, "120 Ely 7", "95 Wye 1")).last == "crossed /0/depth up 5 4 7")
    }

    @Test(arguments: ["name", "unit"]) func anIDThatAloneChangesIsAnEdit(name: String) throws {
        let header = "pid \(name) threads"
        let feed = try Watcher(table(header, "310 mail 1", "420 dns 2", "77 ntp 3"))
        #expect(try feed.poll(table(header, "310 mail 1", "988 dns 2", "77 ntp 3")) == ["changed /1/pid 420 988"])
    }

    @Test(arguments: ["num", "bikeNum"]) func aShortNumIsMoreLikelyACount(name: String) throws {
        let header = "\(name) dock free"
        let feed = try Watcher(table(header, "12 Quay 3", "30 Mill 8"))
        #expect(try feed.poll(table(header, "12 Quay 3", "31 Mill 7")).count == 2)
        #expect(feed.verdict.changes.map(\.label) == ["Mill", "Mill"])
        #expect(
            try Watcher(table(header, "12 Quay 3")).poll(table(header, "13 Quay 3")) == ["changed /0/\(name) 12 13"])
    }

    @Test func aNumStillIdentifiesIfItIsLongOrNothingElseDoes() throws {
        #expect(try Watcher(table("CASENUM homes", "482210 3")).poll(table("CASENUM homes", "482377 9")) == replaced)
        let feed = try Watcher(table("caseNum homes", "71 3", "75 9"))
        #expect(try feed.poll(table("caseNum homes", "71 3", "80 57")) == ["added /1", "removed /1"])
    }

    @Test func releasesAreKnownByTheirVersions() throws {
        let feed = try Watcher(table("date version", "2027-02-01 2.0.1", "2027-01-01 2.0.0"))
        try feed.poll(table("date version", "2027-03-01 2.1.0", "2027-02-01 2.0.1"))
        #expect(feed.verdict.changes.map(\.label) == ["2.1.0", "2.0.0"])
    }

    @Test func rowsThatAreListsAreKnownByAColumn() throws {
        let feed = try Watcher(#"[["tern","Ely",10],["swan","Wye",20]]"#)
        let changes = try feed.poll(#"[["kite","Exe",90],["swan","Wye",21]]"#)
        #expect(changes == ["added /0", "changed /1/2 20 21", "removed /0"])
        #expect(feed.verdict.changes.map(\.label) == ["kite", "swan", "tern"])
        #expect(try Watcher("[[1,2,3],[4,5,6]]").poll("[[7,2,3],[4,5,6]]") == ["changed /0/0 1 7"])
    }

    @Test func levelsFollowTheRecord() throws {
        let rule = try Rule(path: path("[*].p"), levels: [10], hysteresis: 2)
        let feed = try Watcher(table("sku p", "a 9", "b 11"), rules: [rule])
        #expect(try feed.poll(table("sku p", "b 11", "a 11")) == ["moved /0 from 2 to 1"])
        #expect(try feed.poll(table("sku p", "b 12", "a 12")) == ["crossed /1/p up 10 11 12"])
    }

    @Test func aMoveWaitsForConfirmation() throws {
        let feed = try Watcher(table("sku", "a", "b", "c"), confirm: 2)
        #expect(try feed.poll(table("sku", "c", "a", "b")) == [])
        #expect(try feed.poll(table("sku", "c", "a", "b")) == ["moved /0 from 3 to 1"])
        #expect(feed.verdict.memory == nil)
    }

    @Test func memoryOfASequenceInTheFirstFormatFollowsTheRecords() throws {
        let memory = try json(#"{"reported":\#(table("sku p", "a 10", "b 50")),"notes":[{"at":[1,"p"],"polls":1}]}"#)
        let comparison = try Comparison(rules: [Rule(path: path("[*].p"), minChange: .absolute(5))], confirm: 2)
        let verdict = try comparison.compare(
            previous: json(table("sku p", "a 13", "b 56")), memory: memory, new: json(table("sku p", "b 57", "a 14")),
            at: noon)
        #expect(verdict.changes.map(\.line) == ["changed /0/p 50 57"])
    }

    @Test func aWindowRemembersContentWhateverTheKey() throws {
        let feed = try Watcher(table("jobId n", "70 1"), lists: [ListRule(path: path("$"), window: true)])
        #expect(try feed.poll(table("jobId n", "70 2")) == ["changed /0/n 1 2"])
        #expect(try feed.poll(table("jobId n", "75 1")) == ["added /0"])
        #expect(try feed.poll(table("jobId n", "75 1", "70 2")) == [])
    }
}
