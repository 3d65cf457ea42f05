extension String {
    /// The text as one value in a URL's query, or one segment of its path.
    package var percentEncoded: String {
        percentEncoded { byte in
            switch Unicode.Scalar(byte) {
            case "a"..."z", "A"..."Z", "0"..."9", "-", ".", "_", "~", ",": true
            default: false
            }
        }
    }

    package func percentEncoded(keeping isKept: (UInt8) -> Bool) -> String {
        if utf8.allSatisfy(isKept) { return self }
        let digits = Array("0123456789ABCDEF".utf8)
        let bytes = utf8.flatMap {
            isKept($0) ? [$0] : [UInt8(ascii: "%"), digits[Int($0 >> 4)], digits[Int($0 & 15)]]
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Undoes `percentEncoded`. A `%` that starts no escape stays.
    package var percentDecoded: String {
        var rest = Array(utf8)[...]
        var bytes: [UInt8] = []
        while let byte = rest.popFirst() {
            let digits = byte == UInt8(ascii: "%") ? rest.prefix(2).compactMap(\.hexDigitValue) : []
            if digits.count == 2 {
                bytes.append(digits[0] * 16 + digits[1])
                rest.removeFirst(2)
            } else {
                bytes.append(byte)
            }
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}

extension UInt8 {
    fileprivate var hexDigitValue: UInt8? { Character(Unicode.Scalar(self)).hexDigitValue.map(UInt8.init) }
}
