import CJSONIndex

typealias Bytes = UnsafeBufferPointer<UInt8>

/// The bytes that the parsers look for.
extension UInt8 {
    static var quote: UInt8 { 0x22 }
    static var hash: UInt8 { 0x23 }
    static var ampersand: UInt8 { 0x26 }
    static var apostrophe: UInt8 { 0x27 }
    static var plus: UInt8 { 0x2B }
    static var comma: UInt8 { 0x2C }
    static var minus: UInt8 { 0x2D }
    static var point: UInt8 { 0x2E }
    static var slash: UInt8 { 0x2F }
    static var digitZero: UInt8 { 0x30 }
    static var colon: UInt8 { 0x3A }
    static var semicolon: UInt8 { 0x3B }
    static var lessThan: UInt8 { 0x3C }
    static var equals: UInt8 { 0x3D }
    static var greaterThan: UInt8 { 0x3E }
    static var openBracket: UInt8 { 0x5B }
    static var backslash: UInt8 { 0x5C }
    static var closeBracket: UInt8 { 0x5D }
    static var openBrace: UInt8 { 0x7B }
    static var closeBrace: UInt8 { 0x7D }
    static var newline: UInt8 { 0x0A }
    static var space: UInt8 { 0x20 }

    var isDigit: Bool { self >= 0x30 && self <= 0x39 }
    package var isLetter: Bool { self | 0x20 >= 0x61 && self | 0x20 <= 0x7A }
    var isSpace: Bool { self == 0x20 || self == 0x0A || self == 0x0D || self == 0x09 }
    var lowercased: UInt8 { isLetter ? self | 0x20 : self }

    var hexValue: UInt32? {
        if isDigit { return UInt32(self - 0x30) }
        return lowercased >= 0x61 && lowercased <= 0x66 ? UInt32(lowercased - 0x61 + 10) : nil
    }
}

extension String {
    init(utf8 bytes: some Collection<UInt8>) {
        self.init(decoding: bytes, as: UTF8.self)
    }

    /// Equality by bytes. `==` would also equate the composed and decomposed spellings of a letter.
    func hasSameBytes(as other: String) -> Bool {
        utf8.count == other.utf8.count && utf8.elementsEqual(other.utf8)
    }
}

extension [UInt8] {
    func firstOffset(of part: String, from start: Int = 0) -> Int? {
        let found = dropFirst(start).withUnsafeBufferPointer {
            find_bytes($0.baseAddress, $0.count, part, part.utf8.count)
        }
        return found < 0 ? nil : start + found
    }
}
