import Documents

/// A piece of HTML, SVG or Atom. Only a literal in the source can be markup: a string put into one is always escaped.
package struct Fragment: ExpressibleByStringInterpolation, Sendable {
    package let text: String

    package init(stringLiteral markup: StaticString) { text = markup.description }

    package init(stringInterpolation: StringInterpolation) { text = stringInterpolation.text }

    package var isEmpty: Bool { text.isEmpty }

    package struct StringInterpolation: StringInterpolationProtocol {
        fileprivate var text = ""

        package init(literalCapacity: Int, interpolationCount: Int) { text.reserveCapacity(literalCapacity) }

        package mutating func appendLiteral(_ markup: StaticString) { text += markup.description }

        /// Safe as content, and in an attribute between quotes. An address must also be checked to be `http(s)`.
        package mutating func appendInterpolation(_ plain: String) {
            let isSafe = plain.utf8.allSatisfy { $0 >= 0x20 && $0 < 0x7F && !"&<>\"'".utf8.contains($0) }
            if isSafe { return text.append(plain) }
            for scalar in plain.printable.unicodeScalars {
                switch scalar {
                case "&": text += "&amp;"
                case "<": text += "&lt;"
                case ">": text += "&gt;"
                case "\"": text += "&quot;"
                case "'": text += "&#39;"
                case "\u{FFFE}", "\u{FFFF}": text += "\u{FFFD}"  // XML has no way to write these
                default: text.unicodeScalars.append(scalar)
                }
            }
        }

        package mutating func appendInterpolation(_ number: Int) { text += "\(number)" }

        /// A coordinate, to a tenth.
        package mutating func appendInterpolation(_ number: Double) {
            text += number.isFinite ? "\((number * 10).rounded() / 10)" : "0"
        }

        package mutating func appendInterpolation(_ fragment: Fragment?) { text += fragment?.text ?? "" }

        package mutating func appendInterpolation(each fragments: [Fragment]) {
            for fragment in fragments { text += fragment.text }
        }

        package mutating func appendInterpolation(if condition: Bool, _ fragment: @autoclosure () -> Fragment) {
            if condition { text += fragment().text }
        }

        package mutating func appendInterpolation<Value>(with value: Value?, _ fragment: (Value) -> Fragment) {
            if let value { text += fragment(value).text }
        }
    }
}
