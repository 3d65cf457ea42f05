/// Reads ASCII digits, words and marks off the front of a text.
struct Scanner {
    private var rest: Substring.UTF8View

    init(_ text: some StringProtocol) {
        rest = Substring(text).utf8
    }

    var isAtEnd: Bool { rest.isEmpty }
    var isAtDigit: Bool { rest.first?.isDigit ?? false }

    mutating func take(_ mark: Unicode.Scalar) -> Bool {
        guard rest.first == UInt8(ascii: mark) else { return false }
        rest.removeFirst()
        return true
    }

    /// Takes `mark` only if a digit follows it.
    mutating func takeBeforeDigit(_ mark: Unicode.Scalar) -> Bool {
        rest.dropFirst().first?.isDigit == true && take(mark)
    }

    mutating func skipByte() {
        rest = rest.dropFirst()
    }

    mutating func take(while belongs: (UInt8) -> Bool) -> String {
        let run = rest.prefix(while: belongs)
        rest = rest[run.endIndex...]
        return String(decoding: run, as: UTF8.self)
    }

    mutating func skipSpace() {
        rest = rest.drop { $0 == UInt8(ascii: " ") || (9...13).contains($0) }
    }

    mutating func digits() -> String {
        take(while: \.isDigit)
    }

    mutating func letters() -> String {
        take(while: \.isLetter)
    }

    /// Takes letters, and any text that is not ASCII.
    mutating func word() -> String {
        take { $0.isLetter || $0 >= 0x80 }
    }

    /// Takes as many digits as there are, up to the most that `width` allows.
    mutating func number(width: ClosedRange<Int>) -> Int? {
        var value = 0
        var count = 0
        while count < width.upperBound, let byte = rest.first, byte.isDigit {
            value = value * 10 + Int(byte - UInt8(ascii: "0"))
            count += 1
            rest.removeFirst()
        }
        return width.contains(count) ? value : nil
    }

    /// Takes `+` as 1 and `-` as -1.
    mutating func sign() -> Int? {
        take("+") ? 1 : take("-") ? -1 : nil
    }
}

extension UInt8 {
    var isDigit: Bool { self >= UInt8(ascii: "0") && self <= UInt8(ascii: "9") }
    var isLetter: Bool { self | 0x20 >= UInt8(ascii: "a") && self | 0x20 <= UInt8(ascii: "z") }
}
