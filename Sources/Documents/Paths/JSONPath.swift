/// A JSONPath query (RFC 9535), such as `$.items[?@.rank <= 10].name`.
///
/// The work that a query may do is bounded by the size of the document. Past that, it throws `.limit`.
public struct JSONPath: Sendable, Hashable, CustomStringConvertible {
    /// The query as it was written.
    public let description: String
    let query: Query

    init(description: String, query: Query) {
        self.description = description
        self.query = query
    }

    /// Reads a query exactly as RFC 9535 has it.
    public init(_ text: String) throws(JSONPathError) {
        var parser = PathParser(text, isRelaxed: false)
        query = try parser.wholeQuery()
        description = text
    }

    /// Reads a query as people write one.
    ///
    /// The leading `$.` may be left out (`rates.USD`, `*`, `[0]`). A name after a dot may hold `-`, `:`, `@`, `#`
    /// and `$`, and one made of digits also picks that item of a list. A regular expression that is not valid
    /// is a mistake, where the standard has it silently match nothing.
    public init(relaxed text: String) throws(JSONPathError) {
        var parser = PathParser(text, isRelaxed: true)
        query = try parser.wholeQuery()
        description = text
    }

    /// Whether it has only names and indexes, and so matches one value at most.
    public var isSingular: Bool { query.isSingular }

    package var hasFilter: Bool {
        query.segments.flatMap(\.selectors).contains { if case .filter = $0 { true } else { false } }
    }

    /// The values that match, in order.
    public func values(in document: JSON) throws(DocumentError) -> [JSON] {
        let matches = try matches(in: document)
        // They are only views, but callers go on to copy them.
        guard matches.reduce(0, { $0 + $1.byteCount }) <= 2 * document.byteCount + (16 << 20) else {
            throw DocumentError(.limit, "the JSONPath query selects far more than the document holds")
        }
        return matches
    }

    /// The way from the root to each value that matches, in the same order as `values(in:)`.
    public func locations(in document: JSON) throws(DocumentError) -> [[Step]] {
        let matches = try matches(in: document)
        return try Landmarks(matches).locate(matches, in: document)
    }

    /// The document without the values that match. Removing the root leaves `null`.
    public func removing(from document: JSON) throws(DocumentError) -> JSON {
        let matches = try matches(in: document)
        return matches.isEmpty ? document : Landmarks(matches).remove(from: document)
    }

    /// How many steps it takes from the root.
    package var depth: Int { query.segments.count }

    /// The document with each match that is not a list made the only item of one.
    package func wrappingInLists(in document: JSON) throws(DocumentError) -> JSON {
        let matches = try matches(in: document).filter { $0.kind != .array }
        return matches.isEmpty ? document : Landmarks(matches).wrap(in: document)
    }

    /// Whether both were written alike.
    public static func == (a: JSONPath, b: JSONPath) -> Bool { a.description.hasSameBytes(as: b.description) }

    /// Hashes the query as it was written.
    public func hash(into hasher: inout Hasher) { hasher.combine(description) }

    /// Like `values(in:)`, for a caller that copies none of them.
    package func matches(in document: JSON) throws(DocumentError) -> [JSON] {
        var evaluator = PathEvaluator(root: document)
        return try evaluator.nodes(of: query.segments, from: document)
    }
}

/// One step down into a document.
public enum Step: Hashable, Sendable {
    /// To the member of an object.
    case member(String)
    /// To the item of an array, counted from 0.
    case index(Int)
}

/// A mistake in a JSONPath query.
public struct JSONPathError: Error, Equatable, CustomStringConvertible {
    /// Where it is, in Unicode scalars from 1.
    public let position: Int
    /// What is wrong there.
    public let cause: String

    /// The cause and the position.
    public var description: String { "\(cause), at character \(position)" }
}
