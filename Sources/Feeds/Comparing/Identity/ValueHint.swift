import Documents
import Timekeeping

/// What a string or a number looks like.
enum ValueHint {
    /// A date or a time of day in words or figures, but not a count of seconds.
    case time
    /// A whole number, perhaps in quotes.
    case whole
    case fraction
    /// Letters and digits that a machine made up, such as `INC-20417` or a UUID.
    case code
    case text

    /// Nil for anything else, and for an empty string.
    init?(_ value: JSON) {
        guard value.kind == .number || (value.kind == .string && value.byteCount > 2) else { return nil }
        guard value.kind == .number || value.byteCount <= 80 else {
            self = .text
            return
        }
        let text = value.plainText
        let digits = text.utf8.count { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
        if digits == 0 {
            self = .text
        } else if digits == text.utf8.count {
            self = .whole
        } else if let number = value.numeric {
            self = number.int == nil ? .fraction : .whole
        } else if Self.isTime(text, digits: digits) {
            self = .time
        } else {
            let isOneWord = !text.utf8.contains(UInt8(ascii: " "))
            // A measure such as "1013hPa" starts with its digits, and is short.
            let isMeasure = text.first?.isLetter != true && text.utf8.count < 12
            self = isOneWord && digits >= 4 && !isMeasure ? .code : .text
        }
    }

    private static func isTime(_ text: String, digits: Int) -> Bool {
        guard digits >= 3, text.utf8.count <= 40 else { return false }
        if Timestamp(lenient: text) != nil || text.hasPrefix("/Date(") { return true }
        let form = String(text.map { $0.isNumber ? "9" : $0 })
        let hasClock = form.includes("9:99") && form.count { $0 == ":" } <= 3 && !form.includes(":999")
        let hasDate = ["9/99/99", "9/9/99", "9999-99-99", "9999/99/99", "99.99.9999"].contains(where: form.includes)
        return (hasClock || hasDate) && text.count(where: \.isLetter) <= 12
    }
}
