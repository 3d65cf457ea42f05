import Documents

func json(_ text: String) throws -> JSON { try JSON(parsing: text) }

func xml(_ text: String, tolerant: Bool = false) throws -> XMLElement {
    try XMLElement(parsing: Array(text.utf8), tolerant: tolerant)
}

/// The error that `body` throws, if it is a `DocumentError`.
func failure<Value>(_ body: () throws -> Value) -> DocumentError? {
    do {
        _ = try body()
        return nil
    } catch {
        return error as? DocumentError
    }
}

func repeated(_ text: String, _ count: Int) -> String { String(repeating: text, count: count) }

/// SplitMix64.
struct SeededGenerator: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var value = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
        value = (value ^ value >> 27) &* 0x94D0_49BB_1331_11EB
        return value ^ value >> 31
    }
}
