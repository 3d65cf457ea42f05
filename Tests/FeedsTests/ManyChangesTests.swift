import Documents
import Testing

@testable import Feeds

/// Polls in turn with small limits: 400 changes in an event, and past that 2 in one list or object.
private struct Poller {
    var comparison: Comparison
    var data: JSON
    var verdict = Verdict()

    init(_ first: JSON, lists: [ListRule] = [], rules: [Rule] = [], confirm: Int = 1, notes: Int = 1 << 20) {
        comparison = Comparison(lists: lists, rules: rules, confirm: confirm)
        comparison.limits = ComparisonLimits(changes: 400, text: 1 << 20, windows: 2 << 20, notes: notes)
        data = first
    }

    /// Each change as a short line.
    @discardableResult
    mutating func poll(_ new: JSON) throws -> [String] {
        verdict = try comparison.compare(previous: data, memory: verdict.memory, new: new, at: noon)
        data = new
        return verdict.changes.map { change in
            guard let counts = change.json["counts"] else { return change.line }
            return "\(change.path) \(counts)"
        }
    }
}

private func numbers(_ range: Range<Int>) -> JSON { JSON(array: range.map { JSON($0) }) }
private func copies(_ count: Int, of value: JSON) -> JSON { JSON(array: repeatElement(value, count: count)) }
private func records(_ ids: some Sequence<Int>, value: Int = 0) -> JSON {
    JSON(array: ids.map { ["id": JSON($0), "v": JSON(value)] })
}

struct ManyChangesTests {
    @Test func changesAreListedUpToTheLimit() throws {
        var poller = Poller([])
        #expect(try poller.poll(numbers(0..<400)) == (0..<400).map { "added /\($0)" })
        #expect(try poller.poll(numbers(0..<801)) == [#" {"added":401}"#])
        #expect(poller.verdict.changes[0].json == ["op": "changed", "path": "", "counts": ["added": 401]])
    }

    @Test func aSmallChangeBesideAHugeOneIsStillListed() throws {
        var poller = Poller(["before": 1, "rows": records(0..<300), "after": 1])
        let changes = try poller.poll(["before": 2, "rows": records(100..<500, value: 1), "after": 1])
        #expect(changes == ["changed /before 1 2", #"/rows {"changed":200,"added":200,"removed":100}"#])
    }

    @Test func theInnermostListIsCountedAndKeepsItsLabel() throws {
        var poller = Poller([["id": 1, "name": "Tea", "sales": []], ["id": 2, "v": 1]])
        let changes = try poller.poll([["id": 1, "name": "Tea", "sales": numbers(0..<500)], ["id": 2, "v": 2]])
        #expect(changes == [#"/id=1/sales {"added":500}"#, "changed /id=2/v 1 2"])
        let summary = try recipe("json").summary(feed: "it", changes: poller.verdict.events[0], data: poller.data)
        #expect(summary == "it: Tea: 500 added in sales; 2: v 1 → 2")
    }

    @Test func listsThatPassTheLimitOnlyTogetherAreEachCounted() throws {
        var poller = Poller(["a": [], "b": numbers(0..<300)])
        #expect(try poller.poll(["a": numbers(0..<300), "b": []]) == [#"/a {"added":300}"#, #"/b {"removed":300}"#])
    }

    @Test func manySmallListsAreCountedInWhatHoldsThem() throws {
        func object(of value: JSON) -> JSON { ["all": JSON(members: (0..<300).map { ("m\($0)", value) })] }
        var poller = Poller(object(of: []))
        #expect(try poller.poll(object(of: [1, 2])) == [#"/all {"added":600}"#])
    }

    @Test func longPathsAreCountedThoughTheChangesAreFew() throws {
        for letter in ["n", "\u{1}"] {
            let name = String(repeating: letter, count: (1 << 20) / letter.escapedByteCount)
            let verdict = try Comparison().compare(
                previous: [name: []], memory: nil, new: [name: numbers(0..<20)], at: noon)
            #expect(verdict.changes.map(\.counts) == [[.added: 20]])
        }
    }

    @Test func rulesDecideWhatIsCountedAndGoOnAfterIt() throws {
        let rules = [
            Rule(path: try path("a[*].v"), minChange: .absolute(5), levels: [3]),
            Rule(path: try path("b"), quiet: true),
        ]
        func data(_ value: Int) -> JSON { ["a": records(0..<500, value: value), "b": records(0..<500, value: value)] }
        var poller = Poller(data(0), rules: rules)
        #expect(try poller.poll(data(2)) == [])
        #expect(try poller.poll(data(4)) == [#"/a {"crossed":500}"#])
        #expect(try poller.poll(data(5)) == [#"/a {"changed":500}"#])
        #expect(try poller.poll(data(9)) == [])
    }

    @Test func aWindowIsSplitIntoEventsAndLosesNoItem() throws {
        var poller = Poller(["a": [], "news": [], "z": []], lists: [ListRule(path: try path("news"), window: true)])
        let changes = try poller.poll(["a": numbers(0..<300), "news": records(0..<900), "z": numbers(0..<300)])
        #expect(changes == (0..<900).map { "added /news/id=\($0)" } + [#"/a {"added":300}"#, #"/z {"added":300}"#])
        #expect(poller.verdict.events.map(\.count) == [400, 400, 102])
    }

    @Test func aDeltaReplyIsSplitIntoEvents() throws {
        let verdict = try Poller([]).comparison.announce(numbers(0..<1000), at: noon)
        #expect(verdict.events.map(\.count) == [400, 400, 200])
        #expect(verdict.changes.compactMap(\.new?.int) == Array(0..<1000))
    }

    @Test func aWindowWhosePathsWouldFillMemoryFailsThePoll() throws {
        let name = String(repeating: "n", count: 1 << 16)
        var poller = Poller([name: []], lists: [ListRule(path: try path("*"), window: true)])
        let error = #expect(throws: PollError.self) { try poller.poll([name: numbers(0..<20)]) }
        #expect(error?.kind == .limit)
    }

    @Test func aWindowWhoseChangesAreTooLargeInAllFailsThePoll() throws {
        var poller = Poller([], lists: [ListRule(path: try path("$"), window: true)])
        poller.comparison.limits?.windows = 1000
        #expect(try poller.poll(numbers(0..<20)).count == 20)
        let error = #expect(throws: PollError.self) { try poller.poll(numbers(20..<60)) }
        #expect(error?.kind == .limit)
        #expect(error?.message.hasPrefix("a window's changes take over") == true)
    }

    @Test func tooManyUnconfirmedChangesWaitTogether() throws {
        var poller = Poller(records(0..<500), confirm: 3)
        #expect(try poller.poll(records(0..<500, value: 1)) == [])
        #expect(poller.verdict.isConfirming)
        #expect(poller.verdict.memory?["notes"]?.elements?.count == 1)
        #expect(try poller.poll(records(0..<500, value: 1)) == [])
        // Going back starts the count again.
        #expect(try poller.poll(records(0..<500)) == [])
        #expect(poller.verdict.memory == nil)
        #expect(try poller.poll(records(0..<500, value: 1)) == [])
        #expect(try poller.poll(records(0..<500, value: 2)) == [])
        #expect(try poller.poll(records(0..<500, value: 2)) == [#" {"changed":500}"#])
        #expect(poller.verdict.memory == nil)
    }

    @Test func whatIsRememberedOutlastsACrowdedPoll() throws {
        let rules = [Rule(path: try path("v"), minChange: .absolute(5))]
        var poller = Poller(["v": 0, "rows": []], rules: rules, confirm: 2)
        try poller.poll(["v": 3, "rows": []])
        #expect(try poller.poll(["v": 6, "rows": numbers(0..<500)]) == [])
        #expect(try poller.poll(["v": 6, "rows": numbers(0..<500)]) == ["changed /v 0 6", #"/rows {"added":500}"#])
    }

    @Test(arguments: [
        ("ABAB", 0), ("AABB", 3), ("ABBA", 2),
    ])
    func aCrowdedListLeavesTheValuesBesideItAlone(values: String, toldAt: Int) throws {
        func data(_ poll: Int) -> JSON {
            let value = JSON(String(Array(values)[poll]))
            return ["before": value, "rows": records(0..<500, value: poll == 2 ? 1 : 0), "after": value]
        }
        var poller = Poller(data(0), confirm: 2)
        for poll in 1...3 {
            let expected = poll == toldAt ? ["/before", "/after"] : []
            try poller.poll(data(poll))
            #expect(poller.verdict.changes.map(\.path) == expected)
        }
    }

    @Test func aWindowBesideACrowdedListLosesNothing() throws {
        var poller = Poller(
            ["rows": records(0..<500), "news": [1]], lists: [ListRule(path: try path("news"), window: true)], confirm: 2
        )
        #expect(try poller.poll(["rows": records(0..<500, value: 1), "news": [2]]) == [])
        try poller.poll(["rows": records(0..<500), "news": [2]])
        #expect(poller.verdict.changes.map(\.new) == [2])
    }

    @Test func aCrowdedPollBreaksTheRunOfAChangeInsideIt() throws {
        let first = JSON(array: (0..<500).map { ["id": JSON($0), "v": $0 == 0 ? 7 : 0] })
        var poller = Poller(records(0..<500), confirm: 2)
        #expect(try poller.poll(first) == [])
        #expect(try poller.poll(JSON(array: (0..<500).map { ["id": JSON($0), "v": $0 == 0 ? 0 : 1] })) == [])
        #expect(try poller.poll(first) == [])
        #expect(try poller.poll(first) == ["changed /id=0/v 0 7"])
    }

    @Test func manyNumbersThatDriftBelowALevelStillTellOfCrossings() throws {
        let rules = [Rule(path: try path("$"), minChange: .absolute(50), levels: [10])]
        func data(_ value: Int, first: Int) -> JSON { JSON(array: (0..<100).map { JSON($0 == 0 ? first : value) }) }
        var poller = Poller(data(5, first: 5), lists: [], rules: rules, notes: 10_000)
        #expect(try poller.poll(data(6, first: 6)) == [])
        for (first, directions) in [(12, [Change.Direction.up]), (13, []), (8, [.down])] {
            try poller.poll(data(7, first: first))
            #expect(poller.verdict.changes.compactMap(\.direction) == directions)
        }
    }

    @Test func aWindowRemembersWhileItIsQuiet() throws {
        let lists = [ListRule(path: try path("l"), key: "id", window: true)]
        var poller = Poller(["l": records([1, 2])], lists: lists)
        try poller.poll(["l": records([3])])
        poller.comparison = Comparison(lists: lists, rules: [Rule(path: try path("l"), quiet: true)])
        #expect(try poller.poll(["l": records([4])]) == [])
        poller.comparison = Comparison(lists: lists)
        #expect(try poller.poll(["l": records([1, 3, 4])]) == [])
    }

    @Test func tooManySidesToRememberFailThePoll() throws {
        let rules = [Rule(path: try path("$"), levels: [5], hysteresis: 2)]
        var poller = Poller(copies(100, of: 0), rules: rules, notes: 10_000)
        let error = #expect(throws: PollError.self) { try poller.poll(copies(100, of: 6)) }
        #expect(error?.kind == .limit)
    }

    @Test func aLongListOfChangesReadsBackAsItWasWritten() {
        var changes: [Change] = (0..<1100).map { (id: Int) in
            Change(op: .moved, path: "/id=\(id)", label: "\"\(id)\"\n", from: id, to: 1)
        }
        changes[1099] = Change(op: .changed, path: "/rows")
        changes[1099].counts = [.added: 3, .crossed: 1]
        let list = ChangeList(changes)
        #expect(Array(list) == changes)
        #expect(list.json.isIdentical(to: JSON(array: changes.map(\.json))))
    }

    /// Whatever the shape, each change is either listed or counted once, at a path above its own.
    @Test(arguments: 0..<30) func countsAddUpToWhatWouldBeListed(seed: Int) throws {
        var random = SeededRandom(seed: UInt64(seed))
        func pair(depth: Int) -> (old: JSON, new: JSON) {
            if depth == 0 { return (JSON(random.below(3)), JSON(random.below(9))) }
            let parts = (0..<random.below(3) * 9 + 2).map { _ in pair(depth: depth - 1) }
            if random.below(2) == 0 { return (JSON(array: parts.map(\.old)), JSON(array: parts.map(\.new))) }
            let names = parts.indices.map { "m\($0)" }
            return (
                JSON(members: zip(names, parts).map { ($0, $1.old) }),
                JSON(members: zip(names, parts).map { ($0, $1.new) })
            )
        }
        let (old, new) = pair(depth: 3)
        let all = try Comparison().compare(previous: old, memory: nil, new: new, at: noon).changes
        var poller = Poller(old)
        poller.comparison.limits?.changes = 1000
        try poller.poll(new)
        let told = poller.verdict.changes
        guard all.count > 1000 else { return #expect(told == all) }

        #expect(told.count <= 5)
        var rest = all[...]
        for change in told {
            var tally = Tally()
            tally.count(change)
            let covered = rest.prefix(tally.total)
            rest = rest.dropFirst(tally.total)
            #expect(covered.allSatisfy { ($0.path + "/").hasPrefix(change.path + "/") })
            #expect(Dictionary(grouping: covered, by: \.op).mapValues(\.count) == tally.counts)
        }
        #expect(rest.isEmpty)
    }
}
