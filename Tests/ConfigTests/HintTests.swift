import Testing

@testable import Config

@Suite struct HintTests {
    @Test(arguments: [("lon", "longitude"), ("lng", "longitude"), ("lat", "latitude"), ("interval", "every")])
    func anotherProgramsWordLeadsToTheKey(word: String, key: String) {
        expectOneMistake(jsonFeed + "\(word) = 1", saying: "did you mean \"\(key)\"?")
    }

    @Test func aProgramThatCannotRunIsAWarning() throws {
        func warnings(_ program: String) throws -> [String] {
            try load("[sinks.s]\ntype = 'exec'\ncommand = ['\(program)', 'x']").warnings
        }
        let script = Folder()
        #expect(try warnings("sh") + warnings("/bin/sh") == [])
        #expect(try warnings("no-such").first?.hasSuffix("\"no-such\" in /usr/local/bin:/usr/bin:/bin") == true)
        #expect(try warnings("/no/such").first?.hasSuffix("cannot find \"/no/such\"") == true)
        #expect(try warnings(script.write("notify", "#!/bin/sh".utf8)).first?.hasSuffix("is not executable") == true)
        withExtendedLifetime(script) {}
    }
}
