import Testing

@testable import Documents

@Suite struct NumberLimitTests {
    private static let digits = String(repeating: "7", count: 999)

    @Test(arguments: ["7\(digits)e50", "0.\(digits)e-10000", "-7.\(digits)e-50", "1000e10000", "0.001e-10000", "0"])
    func aNumberThatWasReadIsWrittenSoThatItCanBeReadAgain(text: String) throws {
        let number = try #require(Number(text))
        #expect(number.fitsInDocument)
        #expect(try JSON(parsing: JSON(number).bytes).number == number)
    }

    @Test func arithmeticCanPassTheLimits() throws {
        let large = try #require(Number("1e9999"))
        #expect(!(large * large).fitsInDocument)
        #expect(!(large + 1).fitsInDocument)
    }

    @Test(arguments: ["1e12000", "3e-22000", String(repeating: "5", count: 11_002)])
    func theClientReadsLongerNumbersThanAReplyMayHold(number: String) throws {
        let event = Array(#"{"new":\#(number)}"#.utf8)
        #expect(throws: DocumentError.self) { try JSON(parsing: event) }
        #expect(try JSON(parsingEnvelope: event).bytes == event)
    }
}
