import Testing

@testable import Config

@Suite struct LocalSourceKeyTests {
    private let start = "[feeds.it]\nprovider = \"json\"\n"

    private func identity(_ keys: String) throws -> String {
        try #require(load(start + keys).feeds.first).identity.description
    }

    @Test(arguments: [#"command = ["true", "-x"]"#, #"file = "/tmp/a""#])
    func whatIsPrintedLoadsAgain(source: String) throws {
        let printed = try load(start + source).effectiveText
        #expect(printed.contains(source))
        #expect(try load(printed).effectiveText == printed)
    }

    @Test(arguments: [
        ("command = [\"true\"]\nurl = \"http://a.test\"", "only one of"),
        ("command = [\"true\"]\nfile = \"a\"", "only one of"),
        ("file = \"a\"\nheaders = { a = \"b\" }", "has no effect with file"),
        ("command = [\"true\"]\nlong_poll = {}", "has no effect with command"),
        ("file = \"a\"\nenv = { A = \"b\" }", "has no effect without command"),
        ("command = [\"true\"]\nenv = { \"A=b\" = \"\" }", "a variable's name"),
        ("command = \"ls -l\"", "no shell splits"), ("comand = [\"true\"]", "did you mean \"command\""),
    ])
    func mistakesNameTheirCause(keys: String, cause: String) {
        expectOneMistake(start + keys, saying: cause)
    }

    @Test func aServiceNeedsNoKeyWhenItIsNotAsked() {
        #expect(mistakes("[feeds.it]\nprovider = \"fixer\"\nfile = \"rates.json\"").isEmpty)
    }

    @Test func anotherCommandStartsAfreshButARotatedSecretDoesNot() throws {
        let command = "command = [\"true\"]\n"
        #expect(try identity(command) != identity("command = [\"true\", \"x\"]"))
        #expect(try identity(command + "env = { A = \"1\" }") != identity(command + "env = { A = \"2\" }"))
        #expect(try identity(command + "env.A.env = \"PATH\"") == identity(command + "env.A.file = \"\(#filePath)\""))
        #expect(try !load(start + command + "env = { A = \"hunter2\" }").effectiveText.contains("hunter2"))
    }
}
