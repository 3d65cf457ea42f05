import Documents
import Testing

@testable import Config

/// What follows from a declaration, shown on a table that the product does not have.
@Suite struct KeyTests {
    private struct Gadget: KeyedTable {
        var size = 3
        var colour: String?
        var token: Secret?
        var url: String?

        static let defaults = Gadget()
        static let declarations: [Key<Gadget>] = [
            Key("size", \.size, .integer(in: 1...9), edit: .startsAfresh, help: "How large"),
            Key("colour", \.colour, .line, edit: .changesRules, help: "What colour"),
            Key("token", \.token, .secret, help: "The way in"),
            Key("url", \.url, .line, edit: .startsAfresh, help: "Where"),
        ]
        static let keys = declare(declarations)
    }

    private func read(_ text: String) throws -> (gadget: Gadget, mistakes: [String]) {
        let source = Source(path: "c.toml", bytes: Array(text.utf8), secrets: .required)
        let setting = Setting(name: "gadget", value: try #require(source.roots.first), source: source)
        return (try #require(Gadget.read(setting)), source.mistakes.map(\.cause))
    }

    private func digest(_ digest: StoredDigest, of text: String, keys: KeyList<Gadget> = Gadget.keys) throws -> Digest {
        digest.make(from: keys.digestParts(of: try read(text).gadget))
    }

    @Test func aKeyIsReadCheckedAndHintedAt() throws {
        #expect(try read("size = 5").gadget.size == 5)
        #expect(try read("size = 10").mistakes == ["size: must be a whole number from 1 to 9"])
        #expect(try read("color = 'red'").mistakes == ["unknown key \"color\": did you mean \"colour\"?"])
    }

    @Test func itIsPrintedWithItsDefaultOrItsMask() throws {
        let written = try read("token = 'hunter2'").gadget.written
        #expect(Written.lines(written, showing: .masks) == "size = 3\ntoken = \"********\"\n")
        #expect(Written.lines(written, showing: .secrets).contains("hunter2"))
    }

    @Test func itIsInTheDigestThatItNamesOnceItLeavesItsDefault() throws {
        let nothing = Digest(of: [UInt8]())
        #expect(try digest(.identity, of: "size = 3\ncolour = 'red'\ntoken = 't'") == nothing)
        #expect(try digest(.identity, of: "size = 4") != nothing)
        #expect(try digest(.rules, of: "size = 4\ntoken = 't'") == nothing)
        #expect(try digest(.rules, of: "colour = 'red'") != nothing)
    }

    @Test func movingADeclarationChangesNoDigest() throws {
        let reversed = Gadget.declare(Gadget.declarations.reversed())
        let text = "size = 4\nurl = 'u'"
        #expect(try digest(.identity, of: text) == digest(.identity, of: text, keys: reversed))
    }

    @Test func theManualHasItsDefaultAndItsEffect() {
        let reference = Gadget.keys.reference
        #expect(reference.map(\.defaultText) == ["`3`", nil, nil, nil])
        #expect(reference.filter(\.startsAfresh).map(\.name) == ["size", "url"])
        #expect(reference.filter(\.isSecret).map(\.name) == ["token"])
    }
}
