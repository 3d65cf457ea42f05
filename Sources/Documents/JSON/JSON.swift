import CJSONIndex
import Glibc
import Synchronization

/// A JSON value, held as compact text rather than as a tree: its parts are views into the same bytes.
///
/// Numbers keep their spelling and members their order, though neither counts for `==`.
/// Each string has one spelling, in which every control character is escaped. No object repeats a name.
public struct JSON: Sendable, CustomStringConvertible {
    /// The types of JSON value.
    public enum Kind: Sendable {
        case null, bool, number, string, array, object
    }

    let text: [UInt8]
    let index: LazyIndex?
    /// Where in `text` this value lies; never empty. Its start tells it from every other part of the document.
    let range: Range<Int>

    init(text: [UInt8], index: LazyIndex?, range: Range<Int>) {
        self.text = text
        self.index = index
        self.range = range
    }

    /// Wraps text that `bytes` gave, without reading it.
    package init(trusted bytes: [UInt8]) {
        let text = bytes.isEmpty ? Self.null.text : bytes
        self.init(text: text, index: text.count > LazyIndex.threshold ? LazyIndex() : nil, range: text.indices)
    }

    /// The type of this value.
    public var kind: Kind {
        switch text[range.lowerBound] {
        case .quote: .string
        case .openBrace: .object
        case .openBracket: .array
        case UInt8(ascii: "t"), UInt8(ascii: "f"): .bool
        case UInt8(ascii: "n"): .null
        default: .number
        }
    }

    /// The value, if it is a string.
    public var string: String? { kind == .string ? withContents { String(utf8: $0) } : nil }

    /// The value, if it is `true` or `false`.
    public var bool: Bool? { kind == .bool ? text[range.lowerBound] == UInt8(ascii: "t") : nil }

    /// The value, if it is a number.
    public var number: Number? { kind == .number ? withBytes { Number(spelling: $0) } : nil }

    /// The value, if it is a whole number that fits.
    public var int: Int? { number?.int }

    /// The compact text, in UTF-8.
    public var bytes: [UInt8] { range.count == text.count ? text : withBytes { Array($0) } }

    /// The length of `bytes`.
    public var byteCount: Int { range.count }

    /// Where it lies in the text of the document that it is a part of.
    package var span: Range<Int> { range }

    /// The compact text.
    public var description: String { withBytes { String(utf8: $0) } }

    /// A string without its quotes and escapes, and anything else as JSON.
    public var plainText: String { string ?? description }

    /// Adds `bytes` to a buffer.
    public func append(to buffer: inout [UInt8]) {
        withBytes { buffer.append(contentsOf: $0) }
    }

    /// Whether both are spelled alike. Much quicker than `==`, which it implies; for strings the two agree.
    public func isIdentical(to other: JSON) -> Bool {
        byteCount == other.byteCount && other.withBytes(isSpelled)
    }

    func isSpelled(_ spelling: Bytes) -> Bool {
        withBytes { bytes in
            guard bytes.count == spelling.count, let a = bytes.baseAddress, let b = spelling.baseAddress else {
                return false
            }
            return memcmp(a, b, bytes.count) == 0
        }
    }

    func withBytes<Result>(_ body: (Bytes) -> Result) -> Result {
        text.withUnsafeBufferPointer { body(Bytes(rebasing: $0[range])) }
    }
}

/// Where a document's arrays and objects end, worked out the first time that one must be stepped over.
/// Sendable because the pointer is set once, atomically, and what it points to never changes.
final class LazyIndex: @unchecked Sendable {
    /// Text no longer than this is scanned each time.
    static let threshold = 512

    private let built = Atomic<OpaquePointer?>(nil)

    deinit { json_index_destroy(built.load(ordering: .acquiring)) }

    func pointer(for text: [UInt8]) -> OpaquePointer? {
        if let index = built.load(ordering: .acquiring) { return index }
        let index = json_index_create(text, text.count)
        let (won, other) = built.compareExchange(expected: nil, desired: index, ordering: .acquiringAndReleasing)
        if won { return index }
        json_index_destroy(index)
        return other
    }
}
