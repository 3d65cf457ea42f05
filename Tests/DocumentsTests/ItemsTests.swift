import Documents
import Testing

@Suite struct ItemsTests {
    /// A value's compact text, built without the parser, with strings full of what could be taken for structure.
    private func text(depth: Int, using random: inout SeededGenerator) -> String {
        func string() -> String {
            let pieces = [#"\""#, #"\\"#, #"\\\""#, #"\n"#, "[", "]", "{", "}", ",", ":", "é", "abcdefg"]
            let parts = (0..<Int.random(in: 0...20, using: &random)).compactMap { _ in
                pieces.randomElement(using: &random)
            }
            return "\"\(parts.joined())\""
        }
        let count = Int.random(in: 0...4, using: &random)
        switch Int.random(in: 0..<(depth > 0 ? 5 : 2), using: &random) {
        case 0: return ["-1.5", "true", "null", "0", "12"][count]
        case 1: return string()
        case 2: return "[\((0..<count).map { _ in text(depth: depth - 1, using: &random) }.joined(separator: ","))]"
        default:
            let members = (0..<count).map { "\"]\($0)\":" + text(depth: depth - 1, using: &random) }
            return "{\(members.joined(separator: ","))}"
        }
    }

    @Test(arguments: [0, 1, 7, 256, 257, 600]) func itemsAgreeWithAPlainWalk(count: Int) throws {
        var random = SeededGenerator(state: UInt64(count))
        let texts = (0..<count).map { _ in text(depth: 3, using: &random) }
        // The padding moves every escape and bracket across the blocks of 64 bytes in which the text is indexed.
        for padding in 0..<64 {
            let document = try json("[\"\(repeated("x", padding))\",[\(texts.joined(separator: ","))]]")
            let list = try #require(document[1])
            #expect(list.items.map(\.description) == texts)
            #expect(list.eachElement.map(\.description) == texts)
        }
    }

    @Test func keysThatAPointerSpellsAlikeHashAlike() throws {
        let keys = ["1", "1.0", "\"1\"", "10e-1", "2", "\"1.0\"", "null", "[1]"]
        let items = try json("[\(keys.map { #"{"a":{"id":9},"id":\#($0)}"# }.joined(separator: ",")),{},1]").items
        let hashes = items.keyHashes("id", of: items.indices)
        #expect(Set(hashes[..<4]).count == 1)
        #expect(Set(hashes[3..<6].compactMap(\.self)).count == 3)
        #expect(hashes[6...].allSatisfy { $0 == nil })
    }
}
