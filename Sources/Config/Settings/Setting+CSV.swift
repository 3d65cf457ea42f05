import Documents

extension ValueType where Value == UInt8 {
    /// What parts a CSV's cells.
    static var delimiter: Self { Self(read: { $0.delimiter() }, write: { .text(String(Unicode.Scalar($0))) }) }
}

extension Setting {
    fileprivate func delimiter() -> UInt8? {
        guard let written = verbatim() else { return nil }
        let named = ["comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|"][written.lowercased()]
        let bytes = Array((named ?? written).utf8)
        guard bytes.count == 1, ",;\t|:^~#".utf8.contains(bytes[0]) else {
            return refused("expected \"tab\", or one of , ; | : ^ ~ #")
        }
        return bytes[0]
    }
}
