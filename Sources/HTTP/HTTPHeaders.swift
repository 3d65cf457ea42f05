import Glibc

/// Header fields, kept as the lines that go over the wire, since most of a reply's are never looked at.
package struct HTTPHeaders: Sendable, Equatable {
    /// `Name: value` lines, each ended by a NUL.
    private var lines: [UInt8] = []

    package init() {}

    package init(_ fields: some Sequence<(String, String)>) {
        for (name, value) in fields { add(name, value) }
    }

    var byteCount: Int { lines.count }

    /// Control characters become spaces, so that no value can start a field of its own.
    package mutating func add(_ name: String, _ value: String) {
        let start = lines.count
        lines += name.utf8
        lines += ": ".utf8
        lines += value.utf8
        for index in start..<lines.count where lines[index] < 0x20 { lines[index] = 0x20 }
        lines.append(0)
    }

    package mutating func add(_ other: HTTPHeaders) { lines += other.lines }

    /// Removes every field of that name, whatever its case.
    mutating func remove(_ name: String) {
        let start = name + ":"
        var kept: [UInt8] = []
        forEachLine { line, count in
            guard strncasecmp(line, start, start.utf8.count) != 0 else { return }
            kept += UnsafeRawBufferPointer(start: line, count: count + 1)
        }
        lines = kept
    }

    /// Takes a line as libcurl delivers it. A status line starts over, since it follows a proxy's or a 1xx answer.
    mutating func receive(_ line: UnsafeRawBufferPointer) {
        if line.starts(with: "HTTP/".utf8) {
            lines.removeAll(keepingCapacity: true)
            lines.reserveCapacity(512)
            return
        }
        var end = line.count
        while end > 0, line[end - 1] <= 0x20 { end -= 1 }
        guard end > 0 else { return }
        let isContinuation = line[0] == 0x20 || line[0] == 0x09
        if isContinuation { _ = lines.popLast() }
        lines += UnsafeRawBufferPointer(rebasing: line[..<end])
        lines.append(0)
    }

    /// The field's value, whatever the case of its name. The values of a repeated field are joined with commas.
    package subscript(name: String) -> String? {
        var joined: String?
        let length = name.utf8.count
        var name = name
        name.withUTF8 { name in
            guard let name = UnsafeRawPointer(name.baseAddress)?.assumingMemoryBound(to: CChar.self) else { return }
            forEachLine { line, count in
                guard count > length, line[length] == UInt8(ascii: ":"), strncasecmp(line, name, length) == 0
                else { return }
                let value = String(cString: line + length + 1 + strspn(line + length + 1, " \t"))
                joined = joined.map { "\($0), \(value)" } ?? value
            }
        }
        return joined
    }

    /// Every field, in order.
    package var fields: [(name: String, value: String)] {
        var fields: [(name: String, value: String)] = []
        forEachLine { line, _ in
            let text = String(cString: line).unicodeScalars
            let value = text.drop { $0 != ":" }.dropFirst().drop { $0 == " " || $0 == "\t" }
            fields.append((String(text.prefix { $0 != ":" }), String(value)))
        }
        return fields
    }

    /// Whether any field's name has this lower-case word in it, in any case. It is cheaper than looking up several names.
    func hasName(containing word: StaticString) -> Bool {
        let letters = UnsafeRawPointer(word.utf8Start).assumingMemoryBound(to: CChar.self)
        var isFound = false
        forEachLine { line, _ in
            let lastStart = Int(strcspn(line, ":")) - word.utf8CodeUnitCount
            for start in stride(from: 0, through: lastStart, by: 1) where line[start] | 0x20 == letters[0] {
                if strncasecmp(line + start, letters, word.utf8CodeUnitCount) == 0 { isFound = true }
            }
        }
        return isFound
    }

    func forEachLine(_ body: (_ line: UnsafePointer<CChar>, _ count: Int) -> Void) {
        lines.withUnsafeBytes { bytes in
            guard let base = bytes.baseAddress?.assumingMemoryBound(to: CChar.self) else { return }
            var offset = 0
            while offset < bytes.count {
                let count = strlen(base + offset)
                body(base + offset, count)
                offset += count + 1
            }
        }
    }
}
