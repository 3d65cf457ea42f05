import Config
import HTTP
import Testing

@testable import Fetching

@Suite struct HeaderTests {
    @Test(arguments: [
        (#"</1>; rel="prev", </3?a=1,2>; rel="next""#, "/3?a=1,2"), ("</3>;title=x;REL=Next", "/3"),
        (#"</3>; rel="last next""#, "/3"), (#"</1>; rel="nextish""#, nil), ("<", nil),
        (#"</1>; title="a, <b>; rel=next"; rel=prev, </2>; title="say \"x, y\""; rel="next""#, "/2"),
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

    @Test(
        arguments: [
            (403, ["Retry-After": "60"], 60), (200, ["Retry-After": "60"], nil), (403, [:], nil),
            (200, ["x-ratelimit-remaining": "0", "x-ratelimit-reset": "1767225660"], 60),
            (403, ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1767225660000"], 60),
            (200, ["X-RateLimit-Remaining": "1", "X-RateLimit-Reset": "1767225660"], nil),
            (429, ["X-RateLimit-Reset": "9", "X-RateLimit-Reset-In": "60"], 60),
            (200, ["X-RateLimit-Reset": "60"], nil),
            (200, ["RateLimit-Remaining": "0", "RateLimit-Reset": "60"], 60),
            (200, ["RateLimit": #""hour";r=5;t=9, "day";r=0;t=60"#], 60),
            (429, ["X-RateLimit-Reset": "1767225000"], nil), (429, ["X-RateLimit-Reset": "inf"], 86_400),
            (429, ["X-RateLimit-Reset": "nan"], nil),
        ] as [(Int, [String: String], Int?)])
    func requestedWait(status: Int, fields: [String: String], seconds: Int?) {
        let response = HTTPResponse(status: status, headers: HTTPHeaders(fields.map { ($0, $1) }))
        #expect(response.requestedWait(now: Rig.epoch.milliseconds / 1000) == seconds.map { .seconds($0) })
    }

    @Test func ageCountsAgainstExpires() {
        let headers = HTTPHeaders([("Expires", "Thu, 01 Jan 2026 00:10:00 GMT"), ("Age", "240")])
        #expect(headers.freshness(at: Rig.epoch) == .minutes(6))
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
