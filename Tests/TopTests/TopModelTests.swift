import Documents
import Polling
import Testing

@testable import Top

@Suite struct TopModelTests {
    let rig = Rig()

    @Test func looksOnceASecondAndFetchesOnlyWhatHasPolled() {
        rig.daemon.requests = []
        rig.wait(milliseconds: 2999)
        #expect(rig.daemon.requests == ["feeds", "feeds"])

        rig.daemon.requests = []
        rig.daemon.polls["paris"]?.append(["temperature": 12])
        rig.wait(milliseconds: 1)
        #expect(rig.daemon.requests == ["feeds", "history paris/temperature"])
        #expect(rig.selectedWords.contains("▁█"))
    }

    @Test func aSlowDaemonIsAskedLessOften() {
        let slow = Rig(latency: .seconds(2))
        slow.daemon.requests = []
        slow.wait(milliseconds: 30_000)
        #expect(slow.daemon.requests == ["feeds", "feeds", "feeds"])
    }

    @Test func searchWaitsForAPauseInTyping() {
        rig.press(.down, .enter)
        rig.type("/e")
        rig.wait(milliseconds: 149)
        rig.type("t")
        rig.wait(milliseconds: 149)
        #expect(rig.names == ["Été", "Bolt", "Ash"])
        #expect(rig.lines.last == "search: et")
        rig.wait(milliseconds: 1)
        #expect(rig.names == ["Été"])
    }

    @Test func enterSearchesAtOnceAndEscapeDropsWhatWasTyped() {
        rig.press(.down, .enter)
        rig.type("/ash")
        rig.press(.enter)
        #expect(rig.names == ["Ash"])
        rig.type("/x")
        rig.press(.escape)
        rig.wait(milliseconds: 500)
        #expect(rig.names.count == 3)
    }

    @Test func feedsCanBeSearchedToo() {
        rig.type("/song")
        rig.wait(milliseconds: 150)
        #expect(rig.selectedWords.first == "songs")
        #expect(rig.lines.first == "pollerd  1 of 2 feeds, with \"song\"")
    }

    @Test func aFilterWithAMistakeStaysOpenToBeMended() {
        rig.press(.down, .enter)
        rig.type("frank >")
        rig.press(.enter)
        #expect(rig.notice?.includes("is not a filter") == true)
        rig.type(" 1")
        rig.press(.enter)
        #expect(rig.names == ["Bolt", "Ash"])
    }

    @Test func sortGoesThroughTheColumnsAndBack() {
        rig.press(.down, .enter)
        rig.type("ss")
        #expect(rig.names == ["Ash", "Bolt", "Été"])
        rig.type("S")
        #expect(rig.lines.first?.hasSuffix("by name ↓") == true)
        #expect(rig.names == ["Été", "Bolt", "Ash"])
        rig.type("ss")
        #expect(rig.lines.first?.hasSuffix("3 items") == true)
    }

    @Test func selectionAndDetailFollowAnItemThatMoves() {
        rig.press(.down, .enter, .down, .enter)
        #expect(rig.lines[1] == "rank  2")
        rig.daemon.polls["songs"]?.append(Rig.chart(["New", "Été", "Ash", "Bolt"]))
        rig.wait(milliseconds: 1000)
        #expect(rig.lines[1] == "rank  4")
        rig.press(.escape)
        #expect(rig.selectedWords == ["4", "Bolt", "Bolt"])
    }

    @Test func keysActOnTheSelectedFeedAndShowTheResultAtOnce() {
        rig.type("p")
        #expect(rig.selectedWords.prefix(2) == ["paris", "paused"])
        rig.type("pjr")
        #expect(rig.daemon.requests.filter { $0.hasPrefix("re") } == ["resume paris", "refresh songs"])
        #expect(rig.notice == "refreshed songs")
    }

    @Test func keepsWhatItKnowsThroughAnOutage() {
        rig.daemon.isDown = true
        rig.wait(milliseconds: 5000)
        #expect(rig.notice?.hasPrefix("reconnecting") == true)
        #expect(rig.selectedWords.first == "paris")
        rig.daemon.isDown = false
        rig.wait(milliseconds: 1000)
        #expect(rig.notice == "")
    }

    @Test func leavesAFeedThatIsRemoved() {
        rig.press(.down, .enter, .enter)
        rig.daemon.polls["songs"] = nil
        rig.wait(milliseconds: 1000)
        #expect(rig.notice == "songs has left the config")
        #expect(rig.selectedWords.first == "paris")
    }

    @Test func theSelectionStaysInSightAtAnySize() {
        rig.daemon.polls["songs"]?.append(Rig.chart((1...100).map { "s\($0)" }))
        rig.press(.down, .enter, .end, .up)
        for (columns, rows) in [(80, 24), (20, 5), (200, 150), (30, 10)] {
            rig.model.resize(columns: columns, rows: rows)
            #expect(rig.selectedWords.first == "99")
            #expect(rig.lines.count == rows)
            #expect(rig.lines.allSatisfy { $0.displayWidth <= columns })
        }
    }

    @Test func noKeyAtNoSizeBreaksTheFrame() {
        let keys: [Key] =
            [.up, .down, .pageUp, .pageDown, .home, .end, .enter, .enter, .escape, .backspace]
            + "/fsS夜p".map(Key.character)
        var seed: UInt64 = 1
        func next(below limit: Int) -> Int {
            seed = seed &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
            return Int(seed >> 33) % limit
        }
        for _ in 0..<1000 {
            let columns = next(below: 40) + 1
            rig.model.resize(columns: columns, rows: next(below: 9) + 1)
            rig.press(keys[next(below: keys.count)])
            rig.wait(milliseconds: next(below: 200))
            #expect(rig.lines.allSatisfy { $0.displayWidth <= columns })
        }
    }

    @Test func quittingLeavesNoTimerBehind() {
        var isFinished = false
        let watching = rig.model.states.sink(receiveCompletion: { _ in isFinished = true }, receiveValue: { _ in })
        rig.type("/q")
        #expect(!isFinished)
        rig.press(.interrupt)
        #expect(isFinished)
        #expect(rig.scheduler.pendingCount == 0)
        watching.cancel()
    }
}
