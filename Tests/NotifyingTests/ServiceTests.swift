import Documents
import HTTP
import Testing

@testable import Notifying

@Suite struct ServiceTests {
    private static let formats = ["format = 'ntfy'", "format = 'discord'", "format = 'telegram'\nchat = -5"]

    private func call(_ keys: String, title: String, url: String? = nil) throws -> Rig.Call {
        let rig = try Rig(keys + "\neach = 'change'\ntitle = '{label}'\nmessage = '{label}'")
        rig.change("a", changes: [added("1", title: title, url: url)])
        return try #require(rig.calls.first)
    }

    @Test func discordGetsNoMarkdownOrMention() throws {
        let call = try call(Self.formats[1], title: "# [a](b) @everyone <@1> *x* (https://a.test/a_b[c]), steam://x")
        let escaped = ##"\# \[a\](b) \@everyone \<\@1> \*x\* (https://a.test/a_b%5Bc%5D), steam\://x"##
        #expect(call.json["embeds"]?[0]?["description"]?.string == escaped)
        #expect(call.json["allowed_mentions"] == ["parse": []])
        #expect(call.request.url.text == "http://hook.test/topic?wait=true")
    }

    @Test func telegramGetsNoTagMentionCommandOrOtherScheme() throws {
        let call = try call(Self.formats[2], title: "<i>&@ann /start tg://x a@b.c 1/2 https://a.test/b")
        let text = "&lt;i&gt;&amp;@\u{2060}ann /\u{2060}start tg:\u{2060}/\u{2060}/x a@b.c 1/2 https://a.test/b"
        #expect(call.json["text"]?.string == "<b>\(text)</b>\n\(text)\n<a href=\"https://news.test/1\">news.test</a>")
        #expect(call.json["chat_id"] == -5 && call.json["parse_mode"] == "HTML")
    }

    @Test func aSlashHidesNoMentionAndAnAddressGarblesNoText() throws {
        #expect(try call(Self.formats[2], title: "cats/@ann").json["text"]?.string?.includes("/@\u{2060}ann") == true)
        let sentence = "https://a.test/aをご覧ください。"
        #expect(try call(Self.formats[1], title: sentence).json["embeds"]?[0]?["description"]?.string == sentence)
    }

    @Test(arguments: ["/bot1:k", "/bot1:k/", "/bot1:k/sendMessage"])
    func telegramsMethodMayBeLeftOut(path: String) throws {
        let url = try #require(WebAddress("https://t.test" + path))
        #expect(Telegram(chat: "1").address(from: url).text == "https://t.test/bot1:k/sendMessage")
    }

    @Test(arguments: ["x", "*", "&", "é", "😀", "@"], [20, 1990])
    func longTextStaysWithinEachServicesLimits(unit: String, linkLength: Int) throws {
        let title = String(repeating: unit, count: 30_000)
        let url = "https://a.test/" + String(repeating: "&", count: linkLength - 15)
        let ntfy = try call(Self.formats[0], title: title, url: url)
        #expect((3000..<4096).contains(ntfy.text.utf8.count) && ntfy.text.hasSuffix("…"))
        let embed = try #require(try call(Self.formats[1], title: title, url: url).json["embeds"]?[0])
        #expect((100...256).contains(embed["title"]?.string?.utf16.count ?? 0))
        #expect((3000...4096).contains(embed["description"]?.string?.utf16.count ?? 0))
        let telegram = try call(Self.formats[2], title: title, url: url)
        #expect((3000...4096).contains(telegram.json["text"]?.string?.utf16.count ?? 0))
    }

    @Test(arguments: formats)
    func aLinkThatIsRefusedGoesAsText(keys: String) throws {
        let rig = try Rig(keys)
        rig.answer = { [unowned rig] _ in HTTPResponse(status: rig.calls.count == 1 ? 400 : 200) }
        rig.change("a", changes: [added("1")])
        #expect(rig.calls.count == 2 && rig.texts[1].includes("https://news.test/1"))
        #expect(rig.courier?.status.skips == nil)
    }

    @Test(
        arguments: [
            (429, [], #"{"ok":false,"error_code":429,"parameters":{"retry_after":34}}"#),
            (429, [], #"{"message":"You are being rate limited.","retry_after":34.0,"global":false}"#),
            (429, [("Retry-After", "34")], ""),
            (200, [("X-RateLimit-Remaining", "0"), ("X-RateLimit-Reset-After", "34.0")], ""),
        ] as [(Int, [(String, String)], String)])
    func aServicesLimitIsWaitedOut(status: Int, headers: [(String, String)], body: String) throws {
        let rig = try Rig(Self.formats[1])
        let limited = HTTPResponse(status: status, headers: HTTPHeaders(headers), body: Array(body.utf8))
        rig.answer = { [unowned rig] _ in rig.calls.count == 1 ? limited : HTTPResponse(status: 200) }
        rig.change("a", "one")
        rig.change("a", "two")
        rig.advance(by: .hours(1))
        #expect(rig.times.prefix(2) == ["2026-01-01T12:00:00Z", "2026-01-01T12:00:34Z"])
        #expect(rig.calls.last?.id == "2")
    }

    @Test func aRefusedMessageIsCountedAndTheNextGoes() throws {
        let rig = try Rig("format = 'ntfy'\nbatch = 1")
        rig.answer = { [unowned rig] _ in HTTPResponse(status: rig.calls.count == 1 ? 403 : 200) }
        for words in ["one", "two"] { rig.change("a", words) }
        rig.advance(by: .seconds(5))
        rig.change("a", "three")
        rig.advance(by: .seconds(5))
        #expect(rig.texts.last == "a: three" && rig.courier?.status.skips?.count == 2)
    }
}
