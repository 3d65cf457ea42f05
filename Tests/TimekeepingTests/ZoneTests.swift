import Foundation
import Testing

@testable import Timekeeping

@Suite struct ZoneTests {
    private func clock(_ zone: Zone, _ time: String) throws -> String {
        Timestamp(seconds: zone.civil(try at(time)).secondsSince1970).wholeSeconds.dropLast().description
    }

    /// The years reach past the files' tables, into their rules.
    @Test(arguments: [
        "Europe/Paris", "Europe/Dublin", "America/New_York", "America/Nuuk", "Australia/Lord_Howe", "Asia/Kathmandu",
        "Pacific/Apia", "America/Santiago", "Asia/Jerusalem",
    ])
    func agreesWithDate(name: String) throws {
        try expectAgreement(Zone(named: name), withDateIn: name, from: -900_000_000)
    }

    private func expectAgreement(_ zone: Zone, withDateIn name: String, from start: Int64) throws {
        let near = stride(from: start, to: 3_000_000_000, by: 1_234_567)
        let far = stride(from: Int64(3_000_000_000), to: 250_000_000_000, by: 1_234_567_890)
        let moments = Array(near) + far
        let lines = try output(ofDateIn: name, for: moments)
        let ours = moments.map { Timestamp(seconds: zone.civil(Timestamp(seconds: $0)).secondsSince1970).wholeSeconds }
        #expect(ours == lines)
    }

    private func output(ofDateIn zone: String, for moments: [Int64]) throws -> [String] {
        let input = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
        try Data(moments.map { "@\($0)\n" }.joined().utf8).write(to: input)
        defer { try? FileManager.default.removeItem(at: input) }
        let process = Process()
        let pipe = Pipe()
        process.executableURL = URL(fileURLWithPath: "/bin/date")
        process.arguments = ["-f", input.path, "+%FT%TZ"]
        process.environment = ["TZ": zone]
        process.standardOutput = pipe
        try process.run()
        let text = String(decoding: pipe.fileHandleForReading.readDataToEndOfFile(), as: UTF8.self)
        return text.split(separator: "\n").map(String.init)
    }

    @Test func namesInAnyCase() throws {
        #expect(try Zone(named: "america/new york").name == "America/New_York")
    }

    @Test(arguments: ["", "Mars/Olympus", "Europe", "../zoneinfo/UTC", "/etc/localtime", "zone.tab", "+01:00"])
    func unknownNames(name: String) {
        #expect(throws: TimeError.self) { try Zone(named: name) }
    }

    @Test(arguments: [
        ("Asia/Tokyo", "2027-07-01T21:00:00"), (":Asia/Tokyo", "2027-07-01T21:00:00"),
        ("/usr/share/zoneinfo/Asia/Tokyo", "2027-07-01T21:00:00"), ("<+0530>-5:30", "2027-07-01T17:30:00"),
        ("AAA-1BBB,M3.5.0,M10.5.0/3", "2027-07-01T14:00:00"), ("AAA3BBB,J300,60", "2027-07-01T09:00:00"),
        ("AAA5BBB", "2027-07-01T08:00:00"), ("", "2027-07-01T12:00:00"), ("nonsense", "2027-07-01T12:00:00"),
        ("AAA3BBB,nonsense", "2027-07-01T12:00:00"), ("right/Asia/Tokyo", "2027-07-01T21:00:00"),
    ])
    func valuesOfTZ(variable: String, expected: String) throws {
        #expect(try clock(Zone(variable: variable), "2027-07-01T12:00:00Z") == expected)
    }

    @Test(arguments: ["AAA-1BBB,M3.5.0,M10.5.0/3", "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0", "AAA3BBB,J300,60"])
    func aRuleAgreesWithDate(rule: String) throws {
        try expectAgreement(Zone(variable: rule), withDateIn: rule, from: 0)
    }

    /// A slim file stops listing changes as soon as its rule gives them. Here that is just after a change of zone.
    @Test func aSlimFileFollowsItsRule() throws {
        let seasons = [TZif.Season(offset: 7200, isSummer: false), TZif.Season(offset: 3600, isSummer: true)]
        try withFile(TZif(seasons: seasons, rule: "WET0WEST,M3.5.0/1,M10.5.0").bytes) { path throws in
            let zone = Zone(variable: path)
            #expect(try clock(zone, "2027-01-01T12:00:00Z") == "2027-01-01T12:00:00")
            #expect(try clock(zone, "2027-07-01T12:00:00Z") == "2027-07-01T13:00:00")
        }
    }

    @Test(arguments: [2027, 2100, 2427, 9627])
    func skippedAndRepeatedTimesHaveOneMoment(year: Int) throws {
        let zone = try Zone(named: "Europe/Paris")
        // In each of these years the clocks change on 28 March and 31 October.
        let skipped = CivilTime(year: year, month: 3, day: 28, hour: 2, minute: 30)
        let repeated = CivilTime(year: year, month: 10, day: 31, hour: 2, minute: 30)
        #expect(zone.firstMoment(reaching: skipped).wholeSeconds == "\(year)-03-28T01:00:00Z")
        #expect(zone.firstMoment(reaching: repeated).wholeSeconds == "\(year)-10-31T00:30:00Z")
    }

    @Test func aFileThatHasChangedIsReadAgain() throws {
        try withFile(bytes(ofZone: "Asia/Tokyo")) { path in
            #expect(try clock(Zone(variable: path), "2027-07-01T12:00:00Z") == "2027-07-01T21:00:00")
            try Data(bytes(ofZone: "Europe/Paris")).write(to: URL(fileURLWithPath: path))
            #expect(try clock(Zone(variable: path), "2027-07-01T12:00:00Z") == "2027-07-01T14:00:00")
        }
    }

    @Test func aFileCutShortIsRefused() throws {
        let whole = try bytes(ofZone: "Asia/Tokyo")
        for length in whole.indices {
            try withFile(Array(whole[..<length])) { path in #expect(Zone(variable: path).name == "UTC") }
        }
    }

    private func bytes(ofZone name: String) throws -> [UInt8] {
        [UInt8](try Data(contentsOf: URL(fileURLWithPath: "/usr/share/zoneinfo/" + name)))
    }

    private func withFile(_ bytes: [UInt8], _ body: (_ path: String) throws -> Void) throws {
        let file = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
        try Data(bytes).write(to: file)
        defer { try? FileManager.default.removeItem(at: file) }
        try body(file.path)
    }
}
