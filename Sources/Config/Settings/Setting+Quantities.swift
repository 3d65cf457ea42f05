import Documents
import Timekeeping

extension Setting {
    static let commaInNumber = "a comma in a number is ambiguous: write 0.5 for a half, and 1000 for a thousand"

    /// An exact decimal, written as a number or in a string.
    func number() -> Number? {
        token(expected: "a number").flatMap(number(spelt:))
    }

    func number(spelt text: String) -> Number? {
        if text.contains(",") { return refused(Self.commaInNumber) }
        let isNegative = text.hasPrefix("-")
        let digits = text.dropFirst(isNegative || text.hasPrefix("+") ? 1 : 0)
        let plain = (isNegative ? "-" : "") + (digits.hasPrefix(".") ? "0" : "") + digits
        return Number(plain) ?? refused("expected a number, such as 0.5")
    }

    func integer(in range: ClosedRange<Int>) -> Int? {
        guard let number = number() else { return nil }
        if let whole = number.int, range.contains(whole) { return whole }
        return refused("must be a whole number from \(range.lowerBound) to \(range.upperBound)")
    }

    func duration(atLeast least: Duration = .milliseconds(1)) -> Duration? {
        guard let text = token(expected: "a duration such as \"10m\"") else { return nil }
        do {
            let plain = value.kind == .number ? Number(text)?.description : nil
            let duration = try Duration(parsing: plain ?? text)
            return duration >= least ? duration : refused("must be at least \(least.brief)")
        } catch {
            return refused(error.message)
        }
    }

    /// A number of bytes.
    func size(atMost most: Int) -> Int? {
        let expected = "a size such as \"512KiB\" or \"1GiB\""
        guard let text = token(expected: expected) else { return nil }
        let unit = String(text.reversed().prefix(while: \.isLetter).reversed())
        guard unit.count < text.count else { return refused("expected \(expected)") }
        guard let factor = ByteSize.factor(ofUnit: unit) else {
            return refused("unknown unit \"\(unit.prefix(20))\": use B, KiB, MiB, GiB or TiB")
        }
        guard let count = number(spelt: String(text.dropLast(unit.count)).trimmed) else { return nil }
        if let bytes = (count * Number(factor)).rounded(places: 0).int, (1...most).contains(bytes) { return bytes }
        return refused("must be from 1B to \(ByteSize.text(most))")
    }
}

enum ByteSize {
    private static let prefixes = ["K", "M", "G", "T"]

    /// `kB` is 1000 bytes. `KiB` is 1024, and so is `K`, as in systemd.
    static func factor(ofUnit unit: String) -> Int? {
        let unit = unit.uppercased()
        if ["", "B", "BYTE", "BYTES"].contains(unit) { return 1 }
        guard let index = prefixes.firstIndex(where: unit.hasPrefix) else { return nil }
        switch unit.dropFirst() {
        case "", "IB": return 1 << (10 * (index + 1))
        case "B": return (0...index).reduce(1) { factor, _ in factor * 1000 }
        default: return nil
        }
    }

    /// In the largest unit that is exact.
    static func text(_ bytes: Int) -> String {
        let power = min(bytes.trailingZeroBitCount / 10, prefixes.count)
        return power == 0 ? "\(bytes)B" : "\(bytes >> (10 * power))\(prefixes[power - 1])iB"
    }
}
