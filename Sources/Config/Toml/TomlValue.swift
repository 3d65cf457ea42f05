import CToml

/// A value in a parsed TOML document.
struct TomlValue {
    private let document: TomlDocument
    private let index: Int
    /// Set inside a table that has `for_each`.
    private var placeholders: Placeholders?
    /// Stands in for a string's own text.
    private var replacement: String?

    /// Parses text that starts at line `firstLine` of its file.
    static func parse(_ text: ArraySlice<UInt8>, firstLine: Int) throws(SyntaxError) -> TomlValue {
        TomlValue(document: try TomlDocument(text, firstLine: firstLine), index: 0)
    }

    private var node: CTomlNode { document.nodes[index] }

    var kind: CTomlKind { node.kind }
    var key: String { document.text(node.key) }
    /// A string's content, or the spelling of a number or a boolean.
    var text: String {
        if let replacement { return replacement }
        guard let placeholders, kind == .string else { return document.text(node.text) }
        return placeholders.fill(document.bytes(node.text))
    }
    var position: Position { document.position(node.position) }
    var keyPosition: Position { document.position(node.keyPosition) }

    /// A table's members or an array's elements, in the order of the file.
    var children: [TomlValue] {
        var children: [TomlValue] = []
        var next = index + 1
        while next < node.end {
            children.append(TomlValue(document: document, index: next, placeholders: placeholders))
            next = Int(document.nodes[next].end)
        }
        return children
    }

    /// A table's member, found without making a string of each key.
    func child(named name: String) -> TomlValue? {
        children.first { document.bytes($0.node.key).elementsEqual(name.utf8) }
    }

    /// The same value, with each placeholder in its strings replaced.
    func filled(with placeholders: Placeholders) -> TomlValue {
        TomlValue(document: document, index: index, placeholders: placeholders)
    }

    /// Another string, at the place of this one.
    func replaced(by text: String) -> TomlValue { TomlValue(document: document, index: index, replacement: text) }

    /// Appends bytes that are the same for the same key and content, wherever they are written.
    func appendContent(to bytes: inout [UInt8]) {
        for index in index..<Int(node.end) {
            let part = document.nodes[index]
            // The number of descendants gives the nesting, and the lengths keep key and text apart.
            let shape = (UInt32(part.kind.rawValue), part.end - UInt32(index), part.key.count, part.text.count)
            withUnsafeBytes(of: shape) { bytes += $0 }
            bytes += document.bytes(part.key)
            if let placeholders {
                // UTF-8 never has the last byte, which ends a text of another length than was written.
                bytes += placeholders.fill(document.bytes(part.text)).utf8
                bytes.append(0xFF)
            } else {
                bytes += document.bytes(part.text)
            }
        }
    }
}

private final class TomlDocument {
    let nodes: UnsafePointer<CTomlNode>
    private let handle: UnsafePointer<CTomlDocument>
    private let linesBefore: Int

    init(_ text: ArraySlice<UInt8>, firstLine: Int) throws(SyntaxError) {
        let handle = text.withUnsafeBufferPointer { ctoml_parse($0.baseAddress, $0.count) }
        guard let nodes = handle.pointee.nodes else {
            defer { ctoml_free(handle) }
            let place = handle.pointee.errorPosition
            throw SyntaxError(
                position: Position(line: Int(place.line) + firstLine - 1, column: Int(place.column)),
                cause: String(cString: handle.pointee.text))
        }
        self.nodes = nodes
        self.handle = handle
        linesBefore = firstLine - 1
    }

    deinit { ctoml_free(handle) }

    func bytes(_ span: CTomlSpan) -> UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(start: handle.pointee.text + Int(span.start), count: Int(span.count))
    }

    func text(_ span: CTomlSpan) -> String {
        String(decoding: bytes(span), as: UTF8.self)
    }

    func position(_ place: CTomlPosition) -> Position {
        Position(line: Int(place.line) + linesBefore, column: Int(place.column))
    }
}
