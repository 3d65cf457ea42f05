import CLibxml2

/// Drives libxml2's HTML parser over UTF-8 text, and stops it where a page would cost too much.
final class HTMLReader {
    /// libxml2 takes quadratic time over an element's attributes, and over many distinct names.
    private static let maxAttributes = 512
    private static let maxNames = 50_000
    private static let maxDepth = 512
    /// It words each complaint, and complains of every element that HTML 4 lacks.
    private static let maxComplaints = 500_000

    private let context: htmlParserCtxtPtr
    private var unread: ArraySlice<UInt8>
    private var tree = HTMLTreeBuilder()
    /// Those of the element being read. The room is used again for the next.
    private var attributes: [HTMLTreeBuilder.Attribute] = []
    private var complaints = 0
    private var failure: DocumentError?

    static func read(_ text: [UInt8]) throws(DocumentError) -> HTMLPage {
        guard XMLReader.isLibraryReady, let context = htmlNewParserCtxt() else {
            throw DocumentError(.limit, "there is no memory to read HTML")
        }
        defer { htmlFreeParserCtxt(context) }
        let reader = HTMLReader(text, context: context)
        reader.run()
        if let failure = reader.failure { throw failure }
        return reader.tree.finish()
    }

    private init(_ text: [UInt8], context: htmlParserCtxtPtr) {
        self.context = context
        unread = text[...]
    }

    private func run() {
        let handle = Unmanaged.passUnretained(self).toOpaque()
        context.pointee._private = handle
        context.pointee.sax.pointee = Self.handlers
        // Without recovery, a `</p>` in a script's text would end the script.
        let options = [HTML_PARSE_RECOVER, HTML_PARSE_NONET, HTML_PARSE_IGNORE_ENC].reduce(0) { $0 | $1.rawValue }
        let supply: xmlInputReadCallback = { handle, buffer, room in
            guard let handle else { return 0 }
            let reader = Unmanaged<HTMLReader>.fromOpaque(handle).takeUnretainedValue()
            return Int32(reader.supply(UnsafeMutableRawBufferPointer(start: buffer, count: Int(room))))
        }
        xmlSetStructuredErrorFunc(handle) { handle, error in
            guard let handle, let error else { return }
            Unmanaged<HTMLReader>.fromOpaque(handle).takeUnretainedValue().note(error.pointee)
        }
        defer { xmlSetStructuredErrorFunc(nil, nil) }
        xmlFreeDoc(htmlCtxtReadIO(context, supply, nil, handle, nil, "UTF-8", Int32(options)))
        if !unread.isEmpty { failure = failure ?? DocumentError(.malformed, "the page cannot be read to its end") }
    }

    private static var handlers: xmlSAXHandler {
        var sax = xmlSAXHandler()
        sax.startElement = { parser, name, fields in
            guard let name else { return }
            HTMLReader.handle(parser) { reader throws(DocumentError) in try reader.begin(name, fields: fields) }
        }
        sax.endElement = { parser, name in
            guard let name else { return }
            HTMLReader.handle(parser) { $0.end(String(cString: name)) }
        }
        sax.characters = { parser, text, count in
            HTMLReader.handle(parser) { reader throws(DocumentError) in
                try reader.tree.add(text: Bytes(start: text, count: Int(count)))
            }
        }
        sax.ignorableWhitespace = sax.characters
        sax.cdataBlock = sax.characters
        return sax
    }

    /// Runs a handler, unless reading has failed. Then `supply` soon ends it.
    private static func handle(_ parser: UnsafeMutableRawPointer?, _ body: (HTMLReader) throws(DocumentError) -> Void) {
        guard let handle = parser?.assumingMemoryBound(to: htmlParserCtxt.self).pointee._private else { return }
        let reader = Unmanaged<HTMLReader>.fromOpaque(handle).takeUnretainedValue()
        guard reader.failure == nil else { return }
        do { try body(reader) } catch { reader.failure = error }
    }

    /// The fields are each attribute's name and value in turn, up to a nil name.
    private func begin(_ name: UnsafePointer<UInt8>, fields: UnsafeMutablePointer<UnsafePointer<UInt8>?>?)
        throws(DocumentError)
    {
        guard context.pointee.nameNr <= Self.maxDepth else { throw .tooDeep(limit: Self.maxDepth) }
        attributes.removeAll(keepingCapacity: true)
        while let fields, let key = fields[2 * attributes.count] {
            let value = fields[2 * attributes.count + 1]
            attributes.append((String(cString: key), Bytes(start: value, count: Int(xmlStrlen(value)))))
        }
        guard attributes.count <= Self.maxAttributes else { throw Self.tooManyAttributes }
        try tree.begin(String(cString: name), attributes: attributes)
    }

    private func end(_ name: String) {
        if tree.mayKeepOpen, !hasJustReadEndTag(of: name) { tree.noteImpliedEnd(name) } else { tree.end(name) }
    }

    /// The parser tells of the ends that it infers as it does of those that are written.
    private func hasJustReadEndTag(of name: String) -> Bool {
        guard let input = context.pointee.input?.pointee, let start = input.base, let cursor = input.cur else {
            return true
        }
        let read = Bytes(start: start, count: cursor - start).suffix(200)
        guard read.last == .greaterThan else { return false }
        guard let opening = read.lastIndex(of: .lessThan) else { return true }
        guard read[opening + 1] == .slash else { return false }
        let written = read[(opening + 2)...].prefix { !$0.isSpace && $0 != .greaterThan }
        return written.elementsEqual(name.utf8) { $0.lowercased == $1 }
    }

    private func note(_ error: xmlError) {
        if error.code == XML_ERR_TAG_NAME_MISMATCH.rawValue, let name = error.str1 {
            tree.endUnreported(String(cString: name))
        }
        // For an end tag that is out of place, it has gone through all the open elements.
        complaints += 1 + Int(context.pointee.nameNr) / 16
        if complaints > Self.maxComplaints {
            failure = failure ?? DocumentError(.limit, "the page's markup has too many flaws")
        } else if error.code == XML_ERR_NO_MEMORY.rawValue {
            failure = failure ?? DocumentError(.limit, "a part of the page is too large")
        }
    }

    /// The parser asks for a few kilobytes at a time, which is the chance to stop it in the middle of a tag.
    private func supply(_ buffer: UnsafeMutableRawBufferPointer) -> Int {
        // Its table holds two words for each, and grows by doubling.
        if context.pointee.maxatts > 8 * Self.maxAttributes { failure = failure ?? Self.tooManyAttributes }
        if xmlDictSize(context.pointee.dict) > Self.maxNames {
            failure = failure ?? DocumentError(.limit, "the page has more than \(Self.maxNames) distinct names")
        }
        guard failure == nil else { return 0 }
        let chunk = unread.prefix(buffer.count)
        chunk.withUnsafeBytes { buffer.copyMemory(from: $0) }
        unread = unread.dropFirst(chunk.count)
        return chunk.count
    }

    private static let tooManyAttributes = DocumentError(.limit, "an element of the page has too many attributes")
}
