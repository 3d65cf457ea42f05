import Documents
import Testing

@testable import Feeds

@Suite struct SuggestionTests {
    private func suggest(
        _ bodies: [String], provider: String = "json", _ configure: (inout FeedOptions) throws -> Void = { _ in }
    ) throws -> Suggestions {
        let recipe = try recipe(provider, configure)
        return try Suggestions(for: recipe) { visit in
            for body in bodies { try visit(recipe.data(body), noon) }
        }
    }

    private func quietPaths(_ suggestions: Suggestions) -> [String] { suggestions.rules.map(\.value.path.description) }

    private func time(_ hour: Int) -> String { "2027-01-01T0\(hour):00:00Z" }

    private var outages: [String] {
        let lists = [["70 1", "75 1"], ["70 1", "75 1"], ["75 1", "70 1"], ["75 2", "70 1"], ["75 2", "70 1"]]
        return lists.enumerated().map { hour, rows in
            #"{"generated":"\#(time(hour))","rows":\#(table("jobId n", rows[0], rows[1]))}"#
        }
    }

    @Test func aKeyAndATimestampComeWithTheirEffects() throws {
        #expect(
            try suggest(outages).toml == """
                # In 5 versions: 4 events → 1, 6 changes → 1
                lists = [
                  { path = "rows", key = "jobId" },  # 4 events → 4, 6 changes → 5; order then counts only if ranked
                ]
                rules = [
                  { path = "generated", quiet = true },  # 4 events → 1, 5 changes → 1; a timestamp that moves when nothing else does
                ]

                """)
    }

    @Test func theFeedsOwnEntriesAreRepeated() throws {
        let suggestions = try suggest(outages) {
            $0.lists = [ListRule(path: try path("rows"), ranked: true, minMove: 2)]
            $0.rules = [Rule(path: try path("rows[*].n"), minChange: .percent(2), levels: [5], hysteresis: 1)]
        }
        let lines = suggestions.toml.split(separator: "\n")
        #expect(lines.contains(#"  { path = "rows", ranked = true, min_move = 2 },"#))
        #expect(lines.contains(#"  { path = "rows[*].n", min_change = "2%", levels = [5], hysteresis = 1 },"#))
        #expect(lines.count { $0.hasPrefix("# This replaces") } == 2)
    }

    @Test func whatIsFollowedIsNotSuggestedAgain() throws {
        let first = try suggest(outages)
        let second = try suggest(outages) {
            $0.lists = first.lists.map(\.value)
            $0.rules = first.rules.map(\.value)
        }
        #expect(second.isEmpty)
        #expect(second.before == first.after)
    }

    @Test(arguments: ["OBJECTID", "id"]) func aRowNumberIsNoise(row: String) throws {
        let header = "\(row) name beds"
        let suggestions = try suggest([
            table(header, "1 Ash 5", "2 Elm 7", "3 Oak 9"), table(header, "1 Elm 7", "2 Oak 9"),
            table(header, "1 Fir 2", "2 Elm 7", "3 Oak 9"),
        ])
        #expect(suggestions.lists.map(\.value.key) == ["name"])
        #expect(quietPaths(suggestions) == ["$[*].\(row)"])
        #expect(suggestions.after.changes == 2)
    }

    @Test func recordsThatAreMembersShareOneRule() throws {
        let versions = (0..<3).map { hour in
            let station: JSON = ["level": 1, "updated": JSON(time(hour))]
            return JSON(object: ["ely": station, "wye": station, "exe": station]).description
        }
        #expect(try quietPaths(suggest(versions)) == ["$[*].updated"])
    }

    @Test(arguments: ["took", "uptime", "generationtime_ms", "t"]) func soIsANumberThatTimesTheReply(name: String)
        throws
    {
        let versions = (0..<5).map { #"{"timestamp":"\#(time($0))","\#(name)":\#(1_800_000_000 + $0),"v":1}"# }
        #expect(try quietPaths(suggest(versions)) == ["timestamp", name])
        let moved = Change(op: .changed, path: "/" + name, old: 1_800_000_000, new: 1_800_000_001)
        #expect(
            [moved, Change(op: .changed, path: "/serverTime", old: JSON(time(1)), new: JSON(time(2)))].looksLikeNoise)
    }

    @Test func anUptimeThatFallsIsNews() throws {
        #expect(try quietPaths(suggest([10, 70, 130, 5, 65].map { #"{"v":1,"uptime":\#($0)}"# })) == [])
    }

    @Test func whatElseAlwaysChangesIsNamedInAComment() throws {
        let versions = (0..<5).map { #"{"updated":"\#(time($0))","load\nx":\#($0),"v":\#($0 / 3)}"# }
        #expect(
            try suggest(versions).toml.split(separator: "\n").dropFirst(2) == [
                #"# "$['load\\u000ax']" changes in every version. If that is no news, make it quiet and ask again."#
            ])
    }

    @Test func aRankIsNews() throws {
        let versions = [
            table("rank name", "1 a", "2 b"), table("rank name", "1 b", "2 a"), table("rank name", "1 a", "2 b"),
        ]
        #expect(try quietPaths(suggest(versions)) == [])
    }

    @Test(arguments: ["estimated_time", "next_launch", "last_quake", "published"]) func soIsATimeThatIsTheSubject(
        name: String
    ) throws {
        #expect(try suggest((0..<5).map { #"{"v":1,"\#(name)":"\#(time($0))"}"# }).isEmpty)
    }

    @Test func soAreACountALoneTimeAndATimeThatSeldomMoves() throws {
        #expect(try suggest((0..<5).map { #"{"v":1,"views":\#(1_800_000_000 + $0)}"# }).isEmpty)
        #expect(try suggest((0..<5).map { #"{"updated":"\#(time($0))"}"# }).isEmpty)
        let seldom = zip([0, 1, 1, 1, 2], [1, 1, 2, 3, 3]).map { #"{"time":"\#(time($0))","v":\#($1)}"# }
        #expect(try suggest(seldom).isEmpty)
    }

    @Test func aValueThatARuleAsksForIsLeftAlone() throws {
        #expect(try suggest(outages) { $0.rules = [Rule(path: try path("generated"), quiet: false)] }.rules.isEmpty)
    }

    @Test func aListThatNeverChangedStillGetsItsKey() throws {
        #expect(try suggest([table("sku n", "a 1", "b 1")]).lists.map(\.value.key) == ["sku"])
        #expect(try suggest([items("ab"), items("bc")]).isEmpty)
    }

    @Test func loneAndRepeatedElementsShareOneSuggestion() throws {
        let versions = [["a"], ["a"], ["a", "b"], ["a", "b"], ["b"]].enumerated().map { hour, ids in
            "<r>" + ids.map { "<e id='\($0)' updated='\(time(hour))'/>" }.joined() + "</r>"
        }
        let suggestions = try suggest(versions, provider: "xml")
        #expect(suggestions.lists.map(\.value.key) == ["@id"])
        #expect(quietPaths(suggestions) == ["r.e[*].@updated"])
        #expect(suggestions.after == Suggestions.Count(events: 2, changes: 2))
    }

    @Test func aNameFromTheFeedStaysText() throws {
        let name = "updated\"'\n]\u{1B}"
        let suggestions = try suggest(
            (0..<3).map { JSON(members: [("v", JSON(1)), (name, JSON(time($0)))]).description })
        #expect(suggestions.after.events == 0)
        #expect(suggestions.toml.includes(#"{ path = "$['updated\"\\'\\u000a]\\u001b']", quiet = true },  #"#))
    }

    @Test func oneEventCanHintAtNoise() {
        let stamp = Change(op: .changed, path: "/meta/extracted", old: "1800000000.5", new: "1800000060.5")
        #expect([stamp].looksLikeNoise)
        #expect(![stamp, Change(op: .changed, path: "/v", old: 1, new: 2)].looksLikeNoise)
        #expect(![Change(op: .changed, path: "/eta", old: JSON(time(1)), new: JSON(time(2)))].looksLikeNoise)
        #expect(![Change]().looksLikeNoise)
    }
}
