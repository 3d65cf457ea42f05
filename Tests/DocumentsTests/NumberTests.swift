import Documents
import Testing

struct NumberTests {
    private func number(_ text: String) throws -> Number { try #require(Number(text)) }

    @Test(arguments: [
        ("70e-1", "7"), ("-0.0", "0"), ("1.2E3", "1200"), ("-25e-4", "-0.0025"), ("+.50", "0.5"), ("007", "7"),
        ("0.000000000000000000000010", "0.00000000000000000000001"),
        ("1234567890123456789.10", "1234567890123456789.1"),
    ])
    func printsTheShortestPlainForm(text: String, plain: String) throws {
        #expect(try number(text).description == plain)
    }

    @Test(arguments: [
        "", "-", ".", "1e", "1,5", " 1", "1.2.3", "NaN", "0x1", "1e10001", "1e99999999999999999999999", "٣",
    ])
    func refusesWhatIsNotANumber(text: String) {
        #expect(Number(text) == nil)
    }

    @Test func isExact() throws {
        #expect(try number("0.1") + number("0.2") == number("0.3"))
        let almost = try number("1e40") - number("1e-5")
        #expect(almost.description == repeated("9", 40) + ".99999")
        #expect(try almost + number("1e-5") == number("1e40"))
    }

    @Test(arguments: [
        ("2.5", 0, "2"), ("3.5", 0, "4"), ("-2.675", 2, "-2.68"), ("2.665", 2, "2.66"), ("2.66501", 2, "2.67"),
        ("-0.004", 2, "0.00"), ("12", 3, "12.000"), ("9.995", 2, "10.00"), ("1e-30", 1, "0.0"), ("1250", -2, "1200"),
    ])
    func roundsHalfToEven(text: String, places: Int, fixed: String) throws {
        #expect(try number(text).fixed(places: places) == fixed)
    }

    @Test(arguments: [
        ("1", "3", "0.33333333"), ("200", "-3", "-66.666667"), ("1", "1.1617", "0.86080744"), ("0", "7", "0"),
        ("1.00000005", "1", "1"), ("1.00000015", "1", "1.0000002"), ("1e30", "7e-30", "1.4285714e59"),
    ])
    func dividesToSignificantDigits(dividend: String, divisor: String, quotient: String) throws {
        #expect(try number(dividend).divided(by: number(divisor), significantDigits: 8) == number(quotient))
    }

    @Test func refusesToDivideByZero() {
        #expect(Number(1).divided(by: 0, places: 2) == nil)
        #expect(Number(1).divided(by: 0, significantDigits: 2) == nil)
    }

    @Test func convertsToMachineNumbers() throws {
        for value in [Int.min, -1, 0, 1_000_000_000_000_000_000, Int.max] { #expect(Number(value).int == value) }
        for text in ["9223372036854775808", "1.5", "1e100"] { #expect(try number(text).int == nil) }
        #expect(try number("-12.5").double == -12.5)
        #expect(try number("1e999").double == .infinity)
    }

    /// The sizes straddle the change from a machine word to long arithmetic.
    @Test func agreesWithInt128() throws {
        var random = SeededGenerator(state: 2)
        func draw() -> Int128 {
            Int128(Int64.random(in: .min ... .max, using: &random) >> Int.random(in: 0..<63, using: &random))
        }
        for _ in 0..<500 {
            let a = draw()
            let b = draw()
            let x = try number("\(a)e-3")
            let y = try number("\(b)e-3")
            let sum = try number("\(a + b)e-3")
            let difference = try number("\(a - b)e-3")
            let product = try number("\(a * b)e-6")
            #expect(x + y == sum)
            #expect(x - y == difference)
            #expect(x * y == product)
            #expect((x < y) == (a < b))
            if b != 0 { #expect(product.divided(by: y, places: 3) == x) }
        }
    }

    @Test func longNumbersHashByAllTheirDigits() throws {
        // These differ by 2⁶⁴, so their lowest words are the same.
        #expect(try json("18446744073709551617").semanticHash != json("36893488147419103233").semanticHash)
        #expect(try json("18446744073709551617").semanticHash == json("18446744073709551617.0").semanticHash)
    }

    @Test func longNumbersObeyAlgebra() throws {
        var random = SeededGenerator(state: 3)
        func draw() throws -> Number {
            // Runs of nines and zeros make carries, and land beside powers of ten.
            let alphabet = try #require(["0123456789", "09", "9", "0"].randomElement(using: &random))
            let length = Int.random(in: 0..<120, using: &random)
            let digits = String((0..<length).compactMap { _ in alphabet.randomElement(using: &random) })
            let lead = try #require(["1", "9", "-1", "-9"].randomElement(using: &random))
            return try number("\(lead)\(digits)e\(Int.random(in: -40...40, using: &random))")
        }
        for _ in 0..<500 {
            let a = try draw()
            let b = try draw()
            let c = try draw()
            #expect(Number(a.description) == a)
            #expect((a + b) - b == a)
            #expect(a * (b + c) == a * b + a * c)
            #expect((a * b).divided(by: b, places: 40) == a)
            #expect((a < b) == (a - b < 0))
            let quotient = try #require(a.divided(by: b, places: 0))
            let remainder = a - quotient * b
            #expect(remainder.magnitude * 2 <= b.magnitude)
        }
    }
}
