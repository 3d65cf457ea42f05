import CLibxml2

/// Drives libxml2's SAX parser over UTF-8 text, and stops it where a document would cost too much.
final class XMLReader {
    /// libxml2 takes quadratic time over an element's attributes and namespaces, and over a DTD's defaults.
    private static let maxAttributes = 512
    private static let maxDTDSize = 128 << 10
    /// libxml2 looks each of these up for every element, and tells nothing of it.
    private static let maxDefaultNamespaces = 32
    /// What entities and default attributes may add to a document.
    private static let maxExpansion = 2 << 20

    static let isLibraryReady: Bool = {
        xmlInitParser()
        return true
    }()

    private let tolerant: Bool
    private let context: xmlParserCtxtPtr
    private var unread: ArraySlice<UInt8>
    private var tree: XMLTreeBuilder
    private var failure: DocumentError?
    private var expansion = 0
    private var dtdSize = 0
    private var defaultNamespaces = 0
    /// Whether the DOCTYPE names a DTD or an entity that is outside the document.
    private var namesOutside = false
    private var repairs: Set<Repair> = []

    static func read(_ text: [UInt8], tolerant: Bool) throws(DocumentError) -> Mended<XMLElement> {
        // A zero would end the text early, or make libxml2 guess at another encoding.
        guard text.firstOffset(of: "\0") == nil else { throw DocumentError(.malformed, "invalid XML: a NUL character") }
        guard isLibraryReady, let context = xmlNewParserCtxt() else {
            throw DocumentError(.limit, "there is no memory to read XML")
        }
        defer { xmlFreeParserCtxt(context) }
        let reader = XMLReader(text, tolerant: tolerant, context: context)
        reader.run()
        if let failure = reader.failure { throw failure }
        guard let root = reader.tree.root else { throw DocumentError(.malformed, "the XML has no root element") }
        return Mended(document: root, repairs: reader.repairs)
    }

    private init(_ text: [UInt8], tolerant: Bool, context: xmlParserCtxtPtr) {
        self.tolerant = tolerant
        self.context = context
        unread = text[...]
        tree = XMLTreeBuilder(forTextOf: text.count)
    }

    private func run() {
        let handle = Unmanaged.passUnretained(self).toOpaque()
        context.pointee._private = handle
        context.pointee.sax.pointee = Self.handlers
        let options = XML_PARSE_NOENT.rawValue | XML_PARSE_NONET.rawValue | XML_PARSE_IGNORE_ENC.rawValue
        let supply: xmlInputReadCallback = { handle, buffer, room in
            guard let handle else { return 0 }
            let reader = Unmanaged<XMLReader>.fromOpaque(handle).takeUnretainedValue()
            return Int32(reader.supply(UnsafeMutableRawBufferPointer(start: buffer, count: Int(room))))
        }
        // A few complaints bypass the parser's handler for the thread's, which by default prints them.
        xmlSetStructuredErrorFunc(nil) { _, _ in }
        defer { xmlSetStructuredErrorFunc(nil, nil) }
        // The document that libxml2 builds holds only the DTD.
        xmlFreeDoc(xmlCtxtReadIO(context, supply, nil, handle, nil, nil, Int32(options)))
    }

    /// Nothing here loads a resource: there is no handler for the external subset, and no entity is external.
    private static var handlers: xmlSAXHandler {
        var sax = xmlSAXHandler()
        sax.initialized = XML_SAX2_MAGIC
        sax.startDocument = { xmlSAX2StartDocument($0) }
        sax.internalSubset = { parser, name, publicID, systemID in
            xmlSAX2InternalSubset(parser, name, publicID, systemID)
            if systemID != nil { XMLReader.handle(parser) { $0.namesOutside = true } }
        }
        sax.entityDecl = { parser, name, type, _, _, content in
            if content != nil {
                xmlSAX2EntityDecl(parser, name, type, nil, nil, content)
            } else {
                // An external entity has no content. It is left undeclared, and gets a stand-in if it is used.
                XMLReader.handle(parser) { $0.namesOutside = true }
            }
        }
        sax.attributeDecl = { parser, _, name, _, _, value, choices in
            xmlFreeEnumeration(choices)
            guard let name, value != nil, String(cString: name).hasPrefix("xmlns") else { return }
            XMLReader.handle(parser) { reader throws(DocumentError) in try reader.countDefaultNamespace() }
        }
        sax.getEntity = { parser, name in
            XMLReader.expand(in: parser) { xmlSAX2GetEntity(parser, name) ?? $0.standIn(forEntity: name) }
        }
        sax.getParameterEntity = { parser, name in
            XMLReader.expand(in: parser) { xmlSAX2GetParameterEntity(parser, name) ?? $0.standIn(forEntitySet: name) }
        }
        sax.startElementNs = { parser, local, prefix, namespace, _, _, count, defaulted, fields in
            XMLReader.handle(parser) { reader throws(DocumentError) in
                try reader.begin(
                    .init(local: local, prefix: prefix, namespace: namespace),
                    fields: UnsafeBufferPointer(start: fields, count: 5 * Int(count)), defaulted: Int(defaulted))
            }
        }
        sax.endElementNs = { parser, _, _, _ in XMLReader.handle(parser) { $0.tree.end() } }
        sax.characters = { parser, text, count in
            XMLReader.handle(parser) { $0.tree.add(text: Bytes(start: text, count: Int(count))) }
        }
        sax.ignorableWhitespace = sax.characters
        sax.cdataBlock = sax.characters
        sax.serror = { parser, error in
            XMLReader.handle(parser) { reader throws(DocumentError) in
                if let error = error?.pointee { try reader.judge(error) }
            }
        }
        return sax
    }

    /// Runs a handler, unless reading has failed. Each entity is read by a parser of its own, so this may be one.
    @discardableResult
    private static func handle(
        _ parser: UnsafeMutableRawPointer?, _ body: (XMLReader) throws(DocumentError) -> Void
    ) -> Bool {
        guard let parser = parser?.assumingMemoryBound(to: xmlParserCtxt.self), let handle = parser.pointee._private
        else { return false }
        let reader = Unmanaged<XMLReader>.fromOpaque(handle).takeUnretainedValue()
        if reader.failure == nil {
            do {
                try body(reader)
                return true
            } catch {
                reader.failure = error
            }
        }
        // xmlStopParser would free the input from under the caller. This does not, and `supply` ends it soon.
        parser.pointee.wellFormed = 0
        parser.pointee.disableSAX = 1
        return false
    }

    /// The entity that `find` gives, unless the document has expanded too far.
    private static func expand(in parser: UnsafeMutableRawPointer?, find: (XMLReader) -> xmlEntityPtr?) -> xmlEntityPtr?
    {
        var entity: xmlEntityPtr?
        let isAllowed = handle(parser) { reader throws(DocumentError) in
            entity = find(reader)
            try reader.charge(expansion: 32 + Int(entity?.pointee.length ?? 0))
        }
        return isAllowed ? entity : nil
    }

    /// Declares an entity that may be defined outside: as HTML's character of that name, else as its own reference.
    private func standIn(forEntity name: UnsafePointer<UInt8>?) -> xmlEntityPtr? {
        guard namesOutside, context.pointee.inSubset == 0, let name else { return nil }
        if let character = htmlEntityLookup(name)?.pointee.value {
            return declare(name, as: XML_INTERNAL_GENERAL_ENTITY, content: "&#\(character);")
        }
        repairs.insert(.outsideEntity)
        return declare(name, as: XML_INTERNAL_GENERAL_ENTITY, content: "&#38;\(String(cString: name));")
    }

    /// Declares a parameter entity that is defined outside, as one that holds no declarations.
    private func standIn(forEntitySet name: UnsafePointer<UInt8>?) -> xmlEntityPtr? {
        guard let name else { return nil }
        namesOutside = true
        return declare(name, as: XML_INTERNAL_PARAMETER_ENTITY, content: " ")
    }

    private func declare(_ name: UnsafePointer<UInt8>, as type: xmlEntityType, content: String) -> xmlEntityPtr? {
        xmlAddDocEntity(context.pointee.myDoc, name, Int32(type.rawValue), nil, nil, content)
    }

    private func charge(expansion size: Int) throws(DocumentError) {
        expansion += size
        guard expansion <= Self.maxExpansion else { throw Self.expandsTooFar }
    }

    private func countDefaultNamespace() throws(DocumentError) {
        defaultNamespaces += 1
        guard defaultNamespaces <= Self.maxDefaultNamespaces else {
            throw DocumentError(.limit, "the XML's DTD gives too many namespaces by default")
        }
    }

    /// The parser asks for a few kilobytes at a time, which is the chance to stop it in the middle of a tag.
    private func supply(_ buffer: UnsafeMutableRawBufferPointer) -> Int {
        let chunk = unread.prefix(buffer.count)
        if context.pointee.inSubset != 0 { dtdSize += chunk.count }
        if dtdSize > Self.maxDTDSize { failure = failure ?? DocumentError(.limit, "the XML's DTD is too large") }
        // Its tables hold five and two words for each, and grow by doubling.
        if context.pointee.maxatts > 20 * Self.maxAttributes || context.pointee.nsNr > 2 * Self.maxAttributes {
            failure = failure ?? Self.tooManyAttributes
        }
        guard failure == nil else { return 0 }
        chunk.withUnsafeBytes { buffer.copyMemory(from: $0) }
        unread = unread.dropFirst(chunk.count)
        return chunk.count
    }

    /// Each attribute is five fields: name, prefix, namespace, and the start and end of its value.
    private func begin(
        _ name: XMLTreeBuilder.RawName, fields: UnsafeBufferPointer<UnsafePointer<UInt8>?>, defaulted: Int
    ) throws(DocumentError) {
        guard fields.count <= 5 * Self.maxAttributes else { throw Self.tooManyAttributes }
        var attributes: [XMLElement.Attribute] = []
        attributes.reserveCapacity(fields.count / 5)
        for at in stride(from: 0, to: fields.count, by: 5) {
            guard let start = fields[at + 3], let end = fields[at + 4] else { continue }
            let name = try tree.name(.init(local: fields[at], prefix: fields[at + 1], namespace: fields[at + 2]))
            let isDefault = at >= fields.count - 5 * defaulted
            if isDefault { try charge(expansion: 8 + name.qualified.utf8.count + (end - start)) }
            attributes.append(.init(fullName: name, value: String(utf8: Bytes(start: start, count: end - start))))
        }
        try tree.begin(XMLElement(fullName: tree.name(name), attributes: attributes))
    }

    /// Throws unless the complaint is one to live with.
    private func judge(_ error: xmlError) throws(DocumentError) {
        // Whatever follows a whole feed is a server's notice.
        if tolerant, tree.root != nil { return }
        let code = xmlParserErrors(UInt32(truncatingIfNeeded: error.code))
        switch code {
        case XML_ERR_ENTITY_LOOP: throw Self.expandsTooFar
        case XML_ERR_NO_MEMORY: throw DocumentError(.limit, "a part of the XML is too large")
        case XML_NS_ERR_UNDEFINED_NAMESPACE where tolerant: return
        case XML_NS_ERR_UNDEFINED_NAMESPACE, XML_WAR_UNDECLARED_ENTITY: break
        default: guard error.level == XML_ERR_FATAL else { return }
        }
        if isCutOff(given: code) { throw DocumentError(.malformed, "the XML is cut off before its end") }
        let words = error.message.map { String(cString: $0).prefix { $0 != "\n" }.prefix(100) } ?? "unknown error"
        let cause =
            code == XML_ERR_NAME_REQUIRED ? "a name is missing, as after a bare & or <" : String(words).printable
        throw DocumentError(
            .malformed, "invalid XML at line \(context.pointee.input?.pointee.line ?? error.line): \(cause)")
    }

    /// Whether the parser has complained because the text ran out, with the root still open.
    private func isCutOff(given code: xmlParserErrors) -> Bool {
        guard unread.isEmpty, tree.root == nil, code != XML_ERR_TAG_NAME_MISMATCH,
            let input = context.pointee.input?.pointee, let at = input.cur, let end = input.end
        else { return false }
        let rest = Bytes(start: at, count: max(end - at, 0))
        return code == XML_ERR_DOCUMENT_EMPTY ? rest.isEmpty : !rest.contains(.greaterThan)
    }

    private static let expandsTooFar = DocumentError(.limit, "the XML's entities or default attributes expand too far")
    private static let tooManyAttributes = DocumentError(.limit, "an XML element has too many attributes")
}
