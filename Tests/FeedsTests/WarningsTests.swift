import Documents
import Testing
import Timekeeping

@testable import Feeds

/// The time so many hours after `noon`, which is 2027-01-15T12:00:00Z.
private func hours(_ count: Int) -> String { (noon + .seconds(count * 3600)).wholeSeconds }

private func values(_ member: String, in data: JSON) -> [String] {
    data["items"]?.elements?.compactMap { $0[member]?.string } ?? []
}

@Suite struct NWSTests {
    private func message(
        _ id: String, codes: [String] = [], severity: String = "Moderate", sent: Int = -1, ends: Int? = 6,
        status: String = "Actual", more: String = ""
    ) -> String {
        let vtec = JSON(array: codes.map { JSON("/O.\($0).000000T0000Z-270115T1800Z/") })
        return """
            {"properties":{\(more)"id":"\(id)","status":"\(status)","event":"Snow Squall","severity":"\(severity)",
             "headline":"Message \(id)","areaDesc":"Essex","sent":"\(hours(sent))","expires":"\(hours(2))",
             "ends":\(ends.map { "\"\(hours($0))\"" } ?? "null"),"parameters":{"VTEC":\(vtec)}}}
            """
    }

    private func body(_ messages: String...) -> String { #"{"features":[\#(messages.joined(separator: ","))]}"# }

    @Test func aWarningComesIsUpdatedRisesAndEnds() throws {
        let feed = try Watcher(recipe("nws"), first: body())
        #expect(feed.recipe.headline(of: feed.data) == "no warnings")
        #expect(
            try feed.summary(after: body(message("a", codes: ["NEW.KBOX.SQ.W.0003"])))
                == "it: new Snow Squall (moderate) for Essex until 2027-01-15 18:00 UTC")
        #expect(try feed.poll(body(message("b", codes: ["EXT.KBOX.SQ.W.0003"], ends: 9))) == [])
        #expect(
            try feed.summary(after: body(message("c", codes: ["CON.KBOX.SQ.W.0003"], severity: "Severe")))
                == "it: Snow Squall for Essex is up from moderate to severe")
        #expect(feed.recipe.headline(of: feed.data) == "Snow Squall (severe)")
        #expect(
            try feed.summary(after: body(message("d", codes: ["CAN.KBOX.SQ.W.0003"])))
                == "it: Snow Squall for Essex has ended")
    }

    @Test func theLatestMessageOfAWarningCounts() throws {
        let old = message("old", codes: ["NEW.KBOX.SQ.W.0003"], sent: -2)
        let new = message("new", codes: ["CON.KBOX.SQ.W.0003"])
        let cancelled = message("part", codes: ["CAN.KBOX.SQ.W.0003"])
        for reply in [body(old, new), body(new, old), body(cancelled, new), body(new, cancelled)] {
            #expect(try values("headline", in: recipe("nws").data(reply)) == ["Message new"])
        }
        #expect(try recipe("nws").data(body(old, cancelled)) == ["items": []])
    }

    @Test func anUpgradeIsTheWarningThatItMakes() throws {
        let upgrade = message("a", codes: ["UPG.KBOX.WS.A.0001", "NEW.KBOX.WS.W.0002"])
        #expect(try values("id", in: recipe("nws").data(body(upgrade))) == ["KBOX.WS.W.0002"])
    }

    @Test func withNoCodeItIsKnownByItsFirstMessage() throws {
        let references = """
            "references":[{"identifier":"b","sent":"\(hours(-2))"},{"identifier":"z","sent":"\(hours(-3))"}],
            """
        let lapsed = """
            {"properties":{"id":"d","status":"Actual","references":[{"identifier":"c","sent":"\(hours(-1))"}],
             "parameters":{"expiredReferences":["x@example.org,b,\(hours(-2)) x@example.org,z,\(hours(-3))"]}}}
            """
        for message in [message("z"), message("c", more: references), lapsed] {
            #expect(try values("id", in: recipe("nws").data(body(message))) == ["z"])
        }
    }

    @Test func theClockEndsAWarning() throws {
        let text = body(message("long"), message("short", ends: nil), message("drill", status: "Test"))
        func standing(after count: Int) throws -> [String] {
            try values("id", in: recipe("nws").read(reply(text, at: noon + .seconds(count * 3600))).data)
        }
        #expect(try standing(after: 1) == ["long", "short"])
        #expect(try standing(after: 2) == ["long"])
        #expect(try standing(after: 6) == [])
    }

    @Test func aReplyWithoutAListIsNoAllClear() throws {
        #expect(try recipe("nws").failure(#"{"features":null}"#)?.kind == .shape)
        #expect(try recipe("meteoalarm").failure("{}")?.kind == .shape)
        let refusal = try recipe("nws").failure(#"{"status":400,"detail":"out of bounds"}"#, status: 400)
        #expect(refusal == PollError(.provider, "out of bounds", status: 400))
    }

    @Test func thePointHasFourDecimals() throws {
        let point = try Coordinates(latitude: number("42.358431"), longitude: number("-71.05977"))
        #expect(try recipe("nws").query(at: point) == ["point": "42.3584,-71.0598"])
    }
}

@Suite struct MeteoAlarmTests {
    private func message(
        _ id: String, level: Int = 2, type: Int = 1, areas: [String] = ["AT1"], from: Int = 0, until: Int = 6,
        head: String = "", inInfo: String = ""
    ) -> String {
        let infos = [("de-AT", "Sturm", "Bezirk Süd"), ("en-GB", "Gale", "South")].map { language, event, name in
            let areas = areas.map {
                #"{"areaDesc":"\#(name) \#($0)","geocode":[{"valueName":"EMMA_ID","value":"\#($0)"}]}"#
            }
            return """
                {\(inInfo)"language":"\(language)","event":"\(event)","headline":"\(id)","severity":"Minor",
                 "onset":"\(hours(from))","expires":"\(hours(until))","area":[\(areas.joined(separator: ","))],
                 "parameter":[{"valueName":"awareness_level","value":"\(level); some; Colour"},
                              {"valueName":"awareness_type","value":"\(type); Wind"}]}
                """
        }
        return #"{"alert":{\#(head)"identifier":"\#(id)","status":"Actual","info":[\#(infos[0]),\#(infos[1])]}}"#
    }

    private func body(_ messages: String...) -> String { #"{"warnings":[\#(messages.joined(separator: ","))]}"# }

    private func alarm(regions: [String]? = nil, language: String? = nil) throws -> Recipe {
        var options = WarningsOptions()
        options.country = "austria"
        options.regions = regions
        options.language = language
        return try recipe("meteoalarm") { $0.ofKind = options }
    }

    private func replacing(_ id: String) -> String { #""references":"x@example.org,\#(id),\#(hours(-1))","# }

    @Test func aChainOfUpdatesIsOneWarning() throws {
        let feed = try Watcher(alarm(regions: ["at1"]), first: body(message("a", level: 3)))
        #expect(try feed.poll(body(message("b", level: 3, areas: ["AT2", "AT1"], head: replacing("a")))) == [])
        #expect(try feed.poll(body(message("c", level: 3, until: 9, head: replacing("b")))) == [])
        #expect(
            try feed.summary(after: body(message("c", level: 3), message("d", head: replacing("c"))))
                == "it: Gale for South AT1 is down from severe to moderate")
    }

    @Test func whatIsGreenOverCancelledOrAllClearIsLeftOut() throws {
        let text = body(
            message("green", level: 1), message("over", from: -5, until: 0), message("a"),
            message("cancel", head: replacing("a") + #""msgType":"Cancel","#),
            message("clear", inInfo: #""responseType":["AllClear"],"#))
        #expect(try alarm().data(text) == ["items": []])
    }

    @Test func spellsOfOneHazardAreJoinedAndTheGravestComesFirst() throws {
        let data = try alarm().data(
            body(message("a", until: 20), message("b", level: 4, from: 3), message("rain", level: 3, type: 10)))
        #expect(values("id", in: data) == ["AT1.1", "AT1.10"])
        let expected = JSON(texts: [
            "id": "AT1.1", "event": "Gale", "level": "extreme", "headline": "b", "from": hours(0), "until": hours(20),
            "area": "South AT1",
        ])
        #expect(data["items"]?[0] == expected)
    }

    @Test func aRegionIsACodeOrANameInAnyLanguage() throws {
        let text = body(message("a", areas: ["AT1", "AT2", "AT3"]))
        #expect(
            try values("area", in: alarm(regions: ["bezirk sud at2", "AT3"]).data(text)) == ["South AT2", "South AT3"])
        let partial = try alarm(regions: ["Süd"]).read(reply(text))
        #expect(partial.data == ["items": []])
        #expect(partial.warnings == [#"no warning is for the region "Süd", but one is for "Bezirk Süd AT1""#])
        #expect(try alarm(regions: ["AT9", "South AT1"]).read(reply(text)).warnings == [])
    }

    @Test(arguments: [("de", "Sturm"), ("fr", "Gale")])
    func theLanguageFallsBackOnEnglish(language: String, event: String) throws {
        #expect(try values("event", in: alarm(language: language).data(body(message("a")))) == [event])
    }

    @Test func aLongTextForManyAreasIsRefused() throws {
        let description = #""description":"\#(String(repeating: "x", count: 100_000))","#
        let text = body(message("a", areas: (1...100).map { "AT\($0)" }, inInfo: description))
        #expect(try alarm().failure(text)?.kind == .limit)
    }
}
