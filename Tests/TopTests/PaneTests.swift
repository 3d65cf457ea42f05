import Documents
import Testing

@testable import Top

/// The pane of alerts and events, the help, and data that makes no table.
@Suite struct PaneTests {
    private let rig = Rig()

    private func shows(_ text: String) -> Bool { rig.lines.contains { $0.includes(text) } }

    private func tell(_ type: JSON, of feed: JSON, _ summary: JSON) {
        rig.daemon.events.append(["feed": feed, "type": type, "name": "frost", "summary": summary])
        rig.wait(milliseconds: 1000)
    }

    @Test func thePaneHasTheAlertsInForceAndTheLatestEventsOfWhatIsOpen() {
        rig.daemon.alerts["paris"] = ["frost"]
        tell("alert", of: "paris", "paris: down to -3")
        tell("changed", of: "songs", "songs: a new one")
        let pane = rig.lines.dropFirst(5).prefix(5).map { String($0.filter { $0 != "─" }).trimmed }
        #expect(
            pane == ["alerts in force", "[frost] paris: down to -3", "events", "songs: a new one", "paris: down to -3"])

        rig.press(.down, .enter)
        #expect(shows("songs: a new one") && !shows("down to -3"))
        rig.type("e")
        #expect(!shows("songs: a new one"))
        rig.type("e")
        #expect(shows("songs: a new one"))
    }

    @Test func aFlappingAlertLeavesTheOthersTheirWords() {
        rig.daemon.alerts["paris"] = ["frost", "wind"]
        tell("alert", of: "paris", "paris: down to -3")
        for id in 2...700 {
            rig.daemon.events.append([
                "id": JSON(id), "feed": "paris", "type": "alert", "name": "wind", "summary": JSON("paris: gust \(id)"),
            ])
        }
        rig.wait(milliseconds: 1000)
        #expect(shows("[frost] paris: down to -3") && shows("[wind] paris: gust 700"))
    }

    @Test func eventsAreAskedForOnlyWhenThereAreNewOnes() {
        tell("changed", of: "songs", "songs: a new one")
        rig.wait(milliseconds: 10_000)
        #expect(rig.daemon.requests.count { $0 == "events" } == 1)
    }

    @Test func theSelectionStaysInSightWhenThePaneTakesItsRows() {
        for number in 10..<28 { rig.daemon.polls["a\(number)"] = [[:]] }
        rig.wait(milliseconds: 1000)
        rig.press(.end)
        tell("changed", of: "songs", "songs: a new one")
        #expect(rig.selectedWords.first == "songs" && shows("songs: a new one"))
        #expect(rig.lines.count == 24)
    }

    @Test func helpListsTheKeysUntilAnyIsPressed() {
        rig.type("?")
        #expect(shows("Sort by the next column"))
        rig.type("p")
        #expect(!shows("Sort by the next column") && rig.daemon.paused.isEmpty)
    }

    @Test func anObjectOfMixedMembersIsShownAsGetShowsIt() {
        let components: JSON = [["name": "API", "status": "down"], ["name": "Web", "status": "up"]]
        rig.daemon.polls = ["it": [["page": ["name": "Harbour"], "components": components]]]
        rig.wait(milliseconds: 1000)
        rig.press(.enter)
        let expected = ["page.name  Harbour", "", "components", "NAME  STATUS", "API   down", "Web   up"]
        #expect(Array(rig.lines[2..<8]) == expected)
        rig.type("/down")
        rig.press(.enter)
        #expect(Array(rig.lines[2..<4]) == ["API   down", ""])
    }
}
