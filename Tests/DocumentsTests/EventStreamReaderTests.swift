import Documents
import Testing

@Suite struct EventStreamReaderTests {
    /// Each message as `type id data`.
    private func read(_ text: String, inPiecesOf size: Int, maxMessage: Int = 100) throws -> [String] {
        var reader = EventStreamReader(lastEventID: "start", maxMessage: maxMessage)
        let bytes = Array(text.utf8)
        var found: [String] = []
        for start in stride(from: 0, to: bytes.count, by: size) {
            reader.add(Array(bytes[start...].prefix(size)))
            while let message = try reader.next() {
                found.append("\(message.type) \(reader.lastEventID) \(String(decoding: message.data, as: UTF8.self))")
            }
        }
        return found
    }

    private static let streams: [(String, [String])] = [
        ("data: a\ndata:b\ndata:  c\n\n", ["message start a\nb\n c"]),
        ("data: é\r\n\r\ndata: b\r\rdata: c\n\r\n", ["message start é", "message start b", "message start c"]),
        ("\u{FEFF}data: a\n\n\u{FEFF}data: b\n\n", ["message start a"]),
        (": note\nData: no\ndata : no\nother: x\ndata: a: b\n\n", ["message start a: b"]),
        ("data\n\ndata\ndata\n\n", ["message start ", "message start \n"]),
        (
            "event: tide\ndata: a\n\ndata: b\n\nevent: none\n\ndata: c\n\n",
            ["tide start a", "message start b", "message start c"]
        ),
        ("id: 1\ndata: a\n\ndata: b\n\nid\ndata: c\n\n", ["message 1 a", "message 1 b", "message  c"]),
        ("id: 7\n\nid: a\0b\ndata: a\n\n", ["message 7 a"]),
        ("data: whole\n\ndata: cut off\n", ["message start whole"]),
    ]

    @Test(arguments: streams, [1, 2, 1000])
    func itReadsAsTheStandardSaysWhereverTheBytesAreCut(stream: (String, [String]), size: Int) throws {
        #expect(try read(stream.0, inPiecesOf: size) == stream.1)
    }

    @Test func theIDOfAMessageThatIsCutOffDoesNotCount() throws {
        var reader = EventStreamReader(maxMessage: 100)
        reader.add(Array("id: 1\n\nid: 2\ndata: a\n".utf8))
        #expect(try reader.next() == nil)
        #expect(reader.lastEventID == "1")
    }

    @Test(arguments: [("2500", 2500), ("+1", 7), ("-0", 7), ("1.5", 7), ("", 7), ("soon", 7)])
    func onlyDigitsAreARetry(text: String, milliseconds: Int) throws {
        var reader = EventStreamReader(maxMessage: 100)
        reader.add(Array("retry: 7\nretry: \(text)\n".utf8))
        #expect(try reader.next() == nil)
        #expect(reader.retry == .milliseconds(milliseconds))
    }

    @Test func aMessageALineAndAnIDHaveLimits() throws {
        let full = String(repeating: "x", count: 100)
        #expect(try read("data: \(full)\n\ndata: \(full)\n\n", inPiecesOf: 7).count == 2)
        for text in ["data: \(full)\ndata\n", ": \(full)\(full)"] {
            #expect(throws: DocumentError.self) { try read(text, inPiecesOf: 7) }
        }
        #expect(throws: DocumentError.self) {
            try read("id: " + String(repeating: full, count: 41) + "\n", inPiecesOf: 1000, maxMessage: 10_000)
        }
    }
}
