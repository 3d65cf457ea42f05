import Display
import Documents
import Testing

@Suite struct ChangeFilterTests {
    private func admits(_ change: String, at path: String, in data: String) throws -> Bool {
        try ChangeFilter(DataPath(path), in: JSON(parsing: data)).admits(JSON(parsing: change))
    }

    @Test(arguments: ["null", "5", "[]"])
    func aValueChangesWhenItsParentBecomesSomethingElse(other: String) throws {
        let data = #"{"sensor":\#(other)}"#
        let change = #"{"op":"changed","path":"/sensor","old":{"temp":21,"log":[{"v":1}]},"new":\#(other)}"#
        for path in ["sensor.temp", "/sensor/temp", "sensor.log[-1].v", "sensor.log[*].v"] {
            #expect(try admits(change, at: path, in: data), "\(path)")
        }
        for path in ["sensor.wind", "sensor.log[*].w"] { #expect(try !admits(change, at: path, in: data), "\(path)") }
    }

    @Test func anIndexNamesTheItemThatHasItNow() throws {
        let data = #"{"items":[{"name":"b","cpu":3}]}"#
        let first = #"{"op":"removed","path":"/items/0","label":"a","old":{"name":"a","cpu":1}}"#
        #expect(try !admits(first, at: "items[0].cpu", in: data))
        #expect(try admits(first, at: "/items/name=a/cpu", in: data))
        #expect(try admits(first, at: "items[*].cpu", in: data))
        let last = #"{"op":"removed","path":"/items/1","label":"c","old":{"name":"c","cpu":1}}"#
        #expect(try admits(last, at: "items[1].cpu", in: data))
    }

    @Test(arguments: [
        (#"m['it\'s']"#, "it's"), (#"m["it's"]"#, "it's"), (#"m[ 'a"b' ]"#, #"a\"b"#), (#"m['\u00e9\\']"#, #"é\\"#),
    ])
    func aQuotedNameMayHaveEscapes(path: String, nameInJSON: String) throws {
        #expect(try admits(#"{"op":"changed","path":"/m/\#(nameInJSON)","old":1,"new":2}"#, at: path, in: "{}"))
        #expect(try !admits(#"{"op":"changed","path":"/m/x","old":1,"new":2}"#, at: path, in: "{}"))
    }
}
