import Testing

@testable import HTTP

struct BodyUnpackerTests {
    private static let text = Array(String(repeating: "1234567890", count: 3).utf8)

    /// A `Content-Encoding`, and `text` packed, in hexadecimal.
    private static let samples: [(String, String)] = [
        ("gzip", "1f8b080000000000020333343236313533b7b03430c4c202000fd76b831e000000"),
        ("X-GZIP", "1f8b080000000000020333343236313533b7b03430c4c202000fd76b831e000000"),
        ("gzip", "789c33343236313533b7b03430c4c202005f0a0628"),
        ("deflate", "789c33343236313533b7b03430c4c202005f0a0628"),
        ("deflate", "33343236313533b7b03430c4c20200"),
        ("br", "1b1d00f8c50dc6e6258d182a1440cae9ec3d00"),
        ("zstd", "28b52ffd045885000050313233343536373839300100a50b124c832cf9"),
        ("deflate, zstd", "28b52ffd0458a90000789c33343236313533b7b03430c4c202005f0a06282fdb73dc"),
        ("aws-chunked,gzip", "1f8b080000000000020333343236313533b7b03430c4c202000fd76b831e000000"),
        (
            "gzip",
            "1f8b080000000000020393efe66000012666631323334353e3ed1b4c0c8e1c6262e0bf9edd2c0794"
                + "000049634b3b21000000"
        ),
        ("identity", "1f8b080000000000020333343236313533b7b03430c4c202000fd76b831e000000"),
    ]

    @Test(arguments: samples)
    func unpacksInPartsOfAnySize(coding: String, hex: String) throws {
        for size in [1, 2, 7, 1000] {
            #expect(try unpack(bytes(hex), coding: coding, partSize: size) == Self.text)
        }
    }

    @Test(arguments: samples)
    func refusesEveryTruncation(coding: String, hex: String) {
        let whole = bytes(hex)
        for length in 2..<whole.count {
            #expect(throws: HTTPFailure.self) { try unpack(Array(whole.prefix(length)), coding: coding) }
        }
    }

    @Test(arguments: samples)
    func keepsToTheLimit(coding: String, hex: String) throws {
        #expect(try unpack(bytes(hex), coding: coding, maxBody: Self.text.count) == Self.text)
        let failure = #expect(throws: HTTPFailure.self) {
            try unpack(bytes(hex), coding: coding, maxBody: Self.text.count - 1)
        }
        #expect(failure?.kind == .limit)
    }

    @Test(arguments: [[], [0x1F], [0x1F, 0x1F, 0x8B], [0x31, 0x1F, 0x8B]] as [[UInt8]])
    func leavesAPlainBodyAlone(body: [UInt8]) throws {
        #expect(try unpack(body, coding: "utf-8", partSize: 1) == body)
    }

    @Test func readsEveryMemberOfAFileAndChecksIt() throws {
        let member = bytes(Self.samples[0].1)
        #expect(try BodyUnpacker.unpack(member + member + [0, 0], maxBody: 100) == Self.text + Self.text)
        var wrongChecksum = member
        wrongChecksum[member.count - 8] ^= 1
        for file in [wrongChecksum, member + member.prefix(1), member + Self.text] {
            #expect(throws: HTTPFailure.self) { try BodyUnpacker.unpack(file, maxBody: 100) }
        }
    }

    private func unpack(_ packed: [UInt8], coding: String, partSize: Int = 1000, maxBody: Int = 100) throws -> [UInt8] {
        var unpacker = try BodyUnpacker(headers: HTTPHeaders([("Content-Encoding", coding)]), maxBody: maxBody)
        var body: [UInt8] = []
        for start in stride(from: 0, to: packed.count, by: partSize) {
            try packed[start...].prefix(partSize).withUnsafeBytes { try unpacker.receive($0, into: &body) }
        }
        try unpacker.finish(into: &body)
        return body
    }

    private func bytes(_ hex: String) -> [UInt8] {
        stride(from: 0, to: hex.count, by: 2).compactMap { UInt8(hex.dropFirst($0).prefix(2), radix: 16) }
    }
}
