import Testing

@testable import Config

@Suite struct RequestKeyTests {
    private static let bare = "[feeds.it]\nprovider = 'json'\n"
    private static let client = "token_url = 'https://a.test/t', client_id = 'i', client_secret = 's'"

    @Test(arguments: [
        (bare + "url.template = 'https://{now:%Y}.a.test/'", "not in its host"),
        (bare + "url.template = 'a.test/{now:%Y}'", "starts with http"),
        (bare + "url.template = 'https://a.test/{today}'", "no field such as"),
        (jsonFeed + "query.day.template = '{now:%Q}'", "%Q is no part of a date"),
        (jsonFeed + "body = { template = '{now}', env = 'A' }", "exactly one"),
        (jsonFeed + "headers.Day.template = '{now}'\ntimezone = 'UTC'", "without cron"),
        (jsonFeed + "pages.max = 3", "give next, or"),
        (jsonFeed + "pages = { next = 'link', start = 0 }", "no effect with next"),
        (jsonFeed + "pages = { param = 'p', step = 0 }", "step"),
        (jsonFeed + "auth = { \(client), credentials_in = 'query' }", "use header, body"),
        (jsonFeed + "auth = { \(client), params.client_id = 'j' }", "credentials_in"),
    ])
    func aMistakeNamesItsCause(text: String, cause: String) {
        #expect(mistakes(text).contains { $0.contains(cause) }, "\(mistakes(text))")
    }

    @Test func aZoneThatServesOneFeedsDatesIsStillAMistakeInTheNext() {
        let dated = "[feeds.a]\nprovider = 'json'\nurl.template = 'https://a.test/{now:%F}'\ntimezone = 'UTC'\n"
        expectOneMistake(dated + jsonFeed + "timezone = 'UTC'", saying: "8:1: timezone: has no effect")
    }

    @Test func whatAsksForOtherDataIsAnotherIdentity() throws {
        let edits = [
            "query.d = '{now}'", "query.d.template = '{now}'", "body = '{now}'", "body.template = '{now}'",
            "pages.param = 'p'", "pages = { param = 'p', start = 0 }", "pages = { param = 'p', step = 2 }",
        ]
        #expect(try Set(edits.map { try feed($0).identity }).count == edits.count)
    }

    @Test func aTemplateIsPrintedAsOne() throws {
        let keys = "url.template = 'https://a.test/{now:%Y-%m-%d}.json'\npages.param = 'p'"
        let printed = try load(Self.bare + keys).effectiveText
        #expect(printed.contains(#"url = { template = "https://a.test/{now:%Y-%m-%d}.json" }"#))
        #expect(try load(printed).feeds.first?.identity == load(Self.bare + keys).feeds.first?.identity)
    }
}
