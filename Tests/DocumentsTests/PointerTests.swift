import Documents
import Testing

struct PointerTests {
    private let document: JSON = [
        "a/b": ["~": 1, "": 2, "c#2": 3, "0": 4], "list": [["id": "x"], ["id": 7, "n": 1], ["id": "7", "n": 2]],
    ]

    @Test(
        arguments: [
            ("/a~1b/~0", "1"), ("/a~1b/", "2"), ("/a~1b/c#2", "3"), ("/a~1b/0", "4"), ("/list/0/id", "x"),
            ("/list/id=7/n", "1"), ("/list/id=7#2/n", "2"), ("/list/id=7#3", nil), ("/list/id=7.0", nil),
            ("/list/01", nil), ("/list/-", nil), ("/list/99999999999999999999", nil), ("/list/0/id/0", nil),
        ] as [(String, String?)])
    func resolves(text: String, expected: String?) throws {
        #expect(try #require(Pointer(text)).resolve(in: document)?.plainText == expected)
    }

    @Test func theEmptyPointerIsTheDocument() {
        #expect(Pointer("")?.resolve(in: document) == document)
    }

    @Test(arguments: ["a", "/a~", "/~4"])
    func refusesWhatIsNotAPointer(text: String) {
        #expect(Pointer(text) == nil)
    }

    @Test func writesSegments() throws {
        #expect(Pointer.escape(member: "a/~#") == "a~1~0#")
        #expect(Pointer.segment(key: "id", value: "a/~#", occurrence: 2) == "id=a~1~0~2#2")
        #expect(Pointer.segment(key: "id", value: try json("1.50e2"), occurrence: 1) == "id=150")
        #expect(Pointer("/a~1b/id=c~2")?.tokens == ["a/b", "id=c#"])
    }

    @Test func aWrittenSegmentFindsItsItem() throws {
        let values: [JSON] = ["g#2", "g", "a=b", "/\u{301}", "", true, .null, try json("1e-2")]
        let items = (values + values).enumerated().map { JSON(object: ["k=": $1, "at": JSON($0)]) }
        for (position, item) in items.enumerated() {
            let segment = Pointer.segment(key: "k=", value: values[position % 8], occurrence: position / 8 + 1)
            #expect(Pointer("/" + segment)?.resolve(in: JSON(array: items)) == item)
        }
    }

    @Test(
        arguments: [
            (["metadata.name"], #"{"metadata":{"name":"web-0"}}"#, "metadata.name=web-0"),
            (["a.b"], #"{"a":{"b":1},"a.b":2}"#, "a.b=2"),
            (["tags[-1]"], #"{"tags":["x","y"]}"#, "tags[-1]=y"),
            (["net", "service"], #"{"net":"10.0.0.0/8","service":"S3"}"#, "net=10.0.0.0~18,service=S3"),
            (["a", "b.c"], #"{"a":"x,b.c=y","b":{"c":1.0}}"#, "a=x~3b.c=y,b.c=1"),
            (["a"], #"{"a":"x,b=y"}"#, "a=x,b=y"),
            (["@"], #""red""#, "@=red"),
            (["@"], "1.50", "@=1.5"),
        ] as [([String], String, String)])
    func everyKindOfKeyNamesAndFindsItsItem(names: [String], item text: String, segment: String) throws {
        let item = try json(text)
        let list: JSON = [["a": "x", "net": "10.0.0.0/8"], "blue", item, item]
        #expect(ItemKey(names).segment(for: item) == segment)
        #expect(Pointer("/" + segment)?.resolve(in: list) == item)
        #expect(Pointer("/\(segment)#2")?.resolve(in: list) == item)
        #expect(Pointer("/\(segment)#3")?.resolve(in: list) == nil)
    }

    @Test(arguments: ["a.b", "", " x ", "it's", "0", "@", "a\\b\n\u{202E}😀é", "*"])
    func aSpelledPathOrKeyLeadsToItsMember(name: String) throws {
        let inner = JSON(members: [(name, JSON(7))])
        let item = JSON(members: [(name, inner)])
        let path = try JSONPath(relaxed: JSONPath.spelling(of: [nil, name, name]))
        #expect(try path.values(in: [item]) == [7])
        #expect(ItemKey([ItemKey.Part(members: [name, name]).name]).values(in: item) == [7])
        #expect(ItemKey([ItemKey.Part(members: [name]).name]).values(in: inner) == [7])
    }
}
