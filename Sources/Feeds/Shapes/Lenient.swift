import Documents
import Timekeeping

/// Services are loose about types: an id or a code is a number in one reply and a string in the next.
extension JSON {
    /// A number, or the number that a string spells.
    var numeric: Number? {
        kind == .string ? string.flatMap { Number($0) } : number
    }

    /// A string that is not blank, or a number as text.
    var text: String? {
        kind == .number ? number?.compact : string?.nonBlank
    }

    /// The moment that a string spells.
    var time: Timestamp? {
        string.flatMap { Timestamp(lenient: $0) }
    }

    /// The moment that a number of seconds since 1970 stands for.
    var unixTime: Timestamp? {
        int.flatMap { UInt32(exactly: $0) }.map { Timestamp(milliseconds: Int64($0) * 1000) }
    }
}

extension Number {
    /// The number as data. It throws if pollerd's own readers would refuse it.
    func computed(as what: String) throws(PollError) -> JSON {
        guard fitsInDocument else {
            throw PollError(.limit, "\(what) comes to more than 1,000 digits, or an exponent past ±10,000")
        }
        return JSON(self)
    }
}

extension String {
    /// The text without white space around it, unless that is nothing.
    var nonBlank: String? {
        let text = trimmed
        return text.isEmpty ? nil : text
    }

    var isASCIILetters: Bool {
        utf8.allSatisfy { (UInt8(ascii: "a")...UInt8(ascii: "z")).contains($0 | 0x20) }
    }
}

extension JSON {
    /// An object of those texts that are present.
    init(texts: KeyValuePairs<String, String?>) {
        self.init(members: texts.compactMap { name, text in text.map { (name: name, value: JSON($0)) } })
    }
}
