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
        let zone = try Zone(named: name)
        let moments = Array(stride(from: Int64(-900_000_000), to: 3_000_000_000, by: 1_234_567))
        let lines = try output(ofDateIn: name, for: moments)
        let ours = moments.map { Timestamp(seconds: zone.civil(Timestamp(seconds: $0)).secondsSince1970).wholeSeconds }
        #expect(ours == lines)
    }

    private func output(ofDateIn zone: String, for moments: [Int64]) throws -> [String] {
        let input = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
        try Data(moments.map { "@\($0)\n" }.joined().utf8).write(to: input)
        defer { try? FileManager.default.removeItem(at: input) }
        let (process, pipe) = (Process(), Pipe())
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
    ])
    func valuesOfTZ(variable: String, expected: String) throws {
        #expect(try clock(Zone(variable: variable), "2027-07-01T12:00:00Z") == expected)
    }

    @Test func aFileCutShortIsRefused() throws {
        let bytes = [UInt8](try Data(contentsOf: URL(fileURLWithPath: "/usr/share/zoneinfo/Asia/Tokyo")))
        let footer = "\nJST-9\n".utf8.count
        #expect(ZoneFile(bytes: bytes[...]) != nil)
        for length in 0..<bytes.count - footer {
            #expect(ZoneFile(bytes: bytes[..<length]) == nil)
        }
    }
}
