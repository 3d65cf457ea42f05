import Testing

@testable import Config

@Suite struct FormatKeyTests {
    private func table(_ provider: String, _ keys: String) -> String {
        "[feeds.it]\nprovider = \"\(provider)\"\nurl = \"https://example.org/\"\n\(keys)\n"
    }

    @Test(arguments: [
        ("csv", "delimiter = \"\\t\"\nheader_row = 0"), ("html", "css = \"div.job\"\nfields = { url = \"a@href\" }"),
    ])
    func whatIsPrintedLoadsAgain(provider: String, keys: String) throws {
        let config = try load(table(provider, keys))
        #expect(keys.split(separator: "\n").allSatisfy(config.effectiveText.contains))
        #expect(try load(config.effectiveText).feeds[0].identity == config.feeds[0].identity)
        #expect(try load(table(provider, "")).feeds[0].identity != config.feeds[0].identity)
    }

    @Test(arguments: [
        ("html", "css = 'a:hover'", ":hover is not supported"), ("html", "fields = { a = '$.b' }", "character 1"),
        ("html", "css = 'a@href'\nfields = { a = 'b' }", "cannot end in @NAME"), ("html", "select = 'a'", "no effect"),
        ("json", "css = 'a'", "no effect"), ("text", "delimiter = ','", "no effect"),
        ("csv", "delimiter = ',;'", "one of"),
        ("product", "fields = { a = 'b' }", "no effect"), ("product", "keep = 'price > 1'", "no list"),
    ])
    func mistakesNameTheirCause(provider: String, keys: String, cause: String) {
        expectOneMistake(table(provider, keys), saying: cause)
    }
}
