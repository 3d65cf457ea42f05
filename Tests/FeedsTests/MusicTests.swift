import Documents
import Testing

@testable import Feeds

/// A chart with a song for each letter. Capital letters are by Zoë.
func appleChart(_ letters: String, link: String = "u") -> String {
    let songs = letters.map { letter -> JSON in
        [
            "id": "\(letter)", "name": "Song \(letter)", "artistName": letter.isUppercase ? "Zoë" : "Al",
            "url": "\(link)",
        ]
    }
    return JSON(object: ["feed": ["results": JSON(array: songs)]]).description
}

@Suite struct MusicTests {
    @Test func aChartReportsTheFewestMovesAndNoNewLinks() throws {
        let feed = try Watcher(recipe("apple-music"), first: appleChart("abcd"))
        let second: JSON = [
            "id": "b", "rank": 2, "name": "Song b", "artist": "Al", "peak": 2, "entered": "2027-01-15", "url": "u",
        ]
        #expect(feed.data["items"]?[1] == second)
        #expect(try feed.poll(appleChart("dabc", link: "v")) == ["moved /items/id=d from 4 to 1"])
        #expect(feed.recipe.failure(appleChart(""))?.kind == .shape)
    }

    @Test func aUsersListSettingOverridesTheProviders() throws {
        let feed = try Watcher(recipe("apple-music"), first: appleChart("abcd"))
        try feed.edit { $0.lists = [ListRule(path: try path("$.items"), minMove: 2)] }
        #expect(try feed.poll(appleChart("bacd")) == [])
        #expect(try feed.poll(appleChart("dbac")) == ["moved /items/id=d from 4 to 1"])
        feed.edit { $0.lists[0].ranked = false }
        #expect(try feed.poll(appleChart("abcd")) == [])
    }

    @Test func underArtistsRanksStayTheCharts() throws {
        let feed = try Watcher(recipe("apple-music") { $0.music.artists = ["ZOE"] }, first: appleChart("abXcY"))
        let changes = ["added /items/id=Z to 4", "moved /items/id=X from 3 to 2", "removed /items/id=Y from 5"]
        #expect(try feed.poll(appleChart("aXbZc")) == changes)
        #expect(try feed.poll(appleChart("abc")).count == 2)
        #expect(feed.data == ["items": []])
    }

    @Test func underArtistsAnUnconfirmedMoveKeepsItsRank() throws {
        let zoe = try recipe("apple-music") {
            $0.music.artists = ["zoe"]
            $0.confirm = 2
        }
        let feed = try Watcher(zoe, first: appleChart("abX"))
        #expect(try feed.poll(appleChart("aXb")) == [])
        #expect(try feed.poll(appleChart("Xab")) == ["moved /items/id=X from 3 to 1"])
    }

    @Test(arguments: [
        ("Ana Sol", "Bo, ANA SÓL & Cy", true), ("Bo", "Ana feat. Bo", true), ("Sol", "Ana Sol", false),
        ("Salt & Sea", "Bo feat. Salt & Sea", true), ("Jo-Ann", "Jo‐Ann", true), ("X", "X", true),
        ("X", "Bo x Cy", false),
    ])
    func artistsMatchWholeNamesInACredit(wanted: String, credit: String, isKept: Bool) throws {
        let body = #"{"data":[{"id":1,"artist":{"name":"\#(credit)"}}]}"#
        let data = try recipe("deezer") { $0.music.artists = [wanted] }.data(body)
        #expect((data["items"]?[0] != nil) == isKept)
    }

    @Test func deezersRankIsItsPosition() throws {
        let deezer = try recipe("deezer") { $0.music.limit = 5 }
        let data = try deezer.data(#"{"data":[{"id":9007199254740993,"rank":88,"position":1,"cover":"c"}]}"#)
        let item: JSON = ["id": "9007199254740993", "rank": 1, "peak": 1, "entered": "2027-01-15", "artwork": "c"]
        #expect(data["items"] == [item])
        #expect(deezer.query() == ["limit": "5"])
        #expect(deezer.failure(#"{"error":{"message":"Quota","code":4}}"#)?.message == "Quota (code 4)")
    }

    @Test func applesAddressNamesTheChart() throws {
        let apple = try recipe("apple-music") {
            $0.music.country = "SE"
            $0.music.chart = "albums"
            $0.music.limit = 25
        }
        #expect(apple.endpoint(url: nil, at: nil).url.hasSuffix("/v2/se/music/most-played/25/albums.json"))
    }

    @Test func releasesAreAWindowOfReleaseGroups() throws {
        func releases(_ groups: String) -> String {
            let list = JSON(array: groups.map { ["release_group_mbid": "\($0)"] })
            return #"{"payload":{"releases":\#(list)}}"#
        }
        let feed = try Watcher(recipe("listenbrainz"), first: releases("ab"))
        #expect(try feed.poll(releases("cbc")) == ["added /items/id=c"])
        #expect(try feed.poll(releases("")) == [])
        #expect(feed.recipe.failure(#"{"code":400,"error":"days"}"#, status: 400)?.kind == .provider)
    }
}
