import Config
import HTTP
import Testing

@testable import Fetching

@Suite struct HeaderTests {
    @Test(arguments: [
        (#"</1>; rel="prev", </3?a=1,2>; rel="next""#, "/3?a=1,2"), ("</3>;title=x;REL=Next", "/3"),
        (#"</3>; rel="last next""#, "/3"), (#"</1>; rel="nextish""#, nil), ("<", nil),
    ])
    func nextLink(field: String, expected: String?) {
        #expect(HTTPHeaders([("link", field)]).nextLink == expected)
    }

    @Test(arguments: [
        ("120", Duration.seconds(120)), ("Thu, 01 Jan 2026 00:05:00 GMT", .seconds(300)),
        ("99999999999999999999", .hours(24)), ("2026-01-01T00:05:00Z", .seconds(300)), ("-5", nil), ("soon", nil),
    ])
    func retryAfter(field: String, expected: Duration?) {
        #expect(HTTPHeaders([("Retry-After", field)]).retryAfter(at: Rig.epoch) == expected)
    }

    @Test func aValueCannotStartAFieldOfItsOwn() {
        let headers = HTTPHeaders([("A", "1\r\nB: 2\0C: 3")])
        #expect([headers["A"], headers["B"], headers["C"]] == ["1  B: 2 C: 3", nil, nil])
    }

    @Test func aPrintedAddressLosesItsUserInfoAndQueryValues() {
        #expect(
            WebAddress("https://me:pw@A.test:443/é x?key=1&bare#top")?.redacted == "https://a.test/%C3%A9%20x?key=…&…")
    }

    @Test func secretsAreMaskedEncodedOrCutShortButShortValuesAreNot() {
        var secrets = SecretGuard()
        secrets.add(credential: Secret("open sesame now"))
        secrets.add(Secret("en"), named: "lang")
        #expect(secrets.mask("en: open%20sesame%20now, open sesam…") == "en: ***, ***…")
    }
}
