/// A document as it was read from a server's reply, and what had to be mended to read it.
package struct Mended<Document: Sendable>: Sendable {
    package var document: Document
    var repairs: Set<Repair> = []

    package init(document: Document) { self.document = document }

    init(document: Document, repairs: Set<Repair>) {
        self.document = document
        self.repairs = repairs
    }

    /// Fixed texts in a fixed order. None quotes the reply.
    package var warnings: [String] { Repair.allCases.filter(repairs.contains).map(\.rawValue) }

    func map<Other>(_ transform: (Document) -> Other) -> Mended<Other> {
        Mended<Other>(document: transform(document), repairs: repairs)
    }
}

/// A repair that the operator should know of, and the warning that says so.
enum Repair: String, CaseIterable {
    case badBytes = "bytes that are not valid in the reply's encoding were read as U+FFFD; if many are, set charset"
    case notice = "text that the server sent around the feed was passed over"
    case rawHTML = "markup in the feed's text is not well-formed XML, and was kept as written"
    case outsideEntity = "an entity that is defined outside the reply was not loaded, and was kept as written"
}
