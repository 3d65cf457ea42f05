import HTTP
import Testing

struct WebAddressTests {
    @Test func hasParts() throws {
        let address = try #require(WebAddress("HTTPS://me:p%40@A.test:443/x/../é y?Sig=%2F&bare#top"))
        #expect(address.origin == "https://a.test")
        #expect(address.userInfo == "me:p%40")
        #expect(address.path == "/%C3%A9%20y")
        #expect(address.withoutUserInfo == "https://a.test/%C3%A9%20y?Sig=%2F&bare")
    }

    @Test func aNewParameterLeavesTheOthersAsTheyAreSpelled() throws {
        let address = try #require(WebAddress("http://me@a.test:81/p?sig=%2F%2f&page=1"))
        #expect(address.setting(query: [("page", "a/b")]).text == "http://me@a.test:81/p?sig=%2F%2f&page=a%2Fb")
        #expect(address.removingQuery { _, _ in true }.text == "http://me@a.test:81/p")
    }

    @Test func aHostIsNotEscaped() {
        #expect(WebAddress("http://bücher.test/ü")?.text == "http://bücher.test/%C3%BC")
    }

    @Test(arguments: ["", "a.test", "ftp://a.test/", "http://a b/", "http://a.test:x/", "http://a.test/\0"])
    func refusesWhatCannotBeFetched(text: String) {
        #expect(WebAddress(text) == nil)
    }
}

struct WrittenLinkTests {
    private func resolve(_ link: String, against base: String) -> String {
        WrittenLink(base).resolving(WrittenLink(link)).text
    }

    /// From section 5.4 of RFC 3986.
    @Test(arguments: [
        ("g:h", "g:h"), ("./g", "http://a/b/c/g"), ("g/", "http://a/b/c/g/"), ("//g", "http://g"),
        ("?y", "http://a/b/c/d;p?y"), ("#s", "http://a/b/c/d;p?q#s"), (";x", "http://a/b/c/;x"),
        ("", "http://a/b/c/d;p?q"), (".", "http://a/b/c/"), ("../..", "http://a/"), ("../../../../g", "http://a/g"),
        ("/./g", "http://a/g"), ("g..", "http://a/b/c/g.."), ("./g/.", "http://a/b/c/g/"),
        ("g;x=1/../y", "http://a/b/c/y"), ("g?y/../x", "http://a/b/c/g?y/../x"),
        ("g#s/../x", "http://a/b/c/g#s/../x"), ("http:g", "http:g"),
    ])
    func resolvesByTheStandard(link: String, resolved: String) {
        #expect(resolve(link, against: "http://a/b/c/d;p?q") == resolved)
    }

    @Test(arguments: [
        ("?", "HTTP://A:80?"), ("#", "HTTP://A:80#"), ("./a b/é%2F%", "HTTP://A:80/a b/é%2F%"),
        ("a/..//b", "HTTP://A:80//b"), ("%2e%2e/./x", "HTTP://A:80/%2e%2e/x"), ("1:2", "HTTP://A:80/1:2"),
    ])
    func keepsItsSpelling(link: String, resolved: String) {
        #expect(resolve(link, against: "HTTP://A:80") == resolved)
    }
}
