/// Reads server-sent events as the HTML standard defines them, from bytes that come in pieces of any size.
package struct EventStreamReader: Sendable {
    package struct Message: Equatable, Sendable {
        /// What its `event` field says, or else `message`.
        package let type: String
        package let data: [UInt8]
    }

    /// An id has to fit in the header of a request.
    private static let longestID = 4096
    /// A line may be this much longer than the largest message, for its field's name.
    private static let lineAllowance = 16
    private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    private static let lineFeed = UInt8(ascii: "\n")
    private static let carriageReturn = UInt8(ascii: "\r")

    /// The place to resume from, after what `next()` has read so far. Empty if there is none.
    package private(set) var lastEventID: String
    /// How long the server wants a reader to wait before it connects again.
    package private(set) var retry: Duration?

    private let maxMessage: Int
    private var unread: ArraySlice<UInt8> = []
    private var line: [UInt8] = []
    private var isFirstLine = true
    private var lastLineEndedWithReturn = false
    /// The fields of the message so far. Its id counts only once a blank line has ended it.
    private var id: String
    private var type = ""
    private var data: [UInt8]?

    package init(lastEventID: String = "", maxMessage: Int) {
        self.lastEventID = lastEventID
        self.maxMessage = maxMessage
        id = lastEventID
    }

    package mutating func add(_ bytes: [UInt8]) { unread = (unread + bytes)[...] }

    /// The next whole message, or nil if more bytes are needed. After an error, nothing more can be read.
    package mutating func next() throws(DocumentError) -> Message? {
        while let line = try nextLine() {
            if !line.isEmpty {
                try takeField(in: line)
            } else if let message = endMessage() {
                return message
            }
        }
        return nil
    }

    /// A line ends with CR, LF or both. The LF of a pair may only come with the next bytes.
    private mutating func nextLine() throws(DocumentError) -> [UInt8]? {
        if lastLineEndedWithReturn, let first = unread.first {
            lastLineEndedWithReturn = false
            if first == Self.lineFeed { unread.removeFirst() }
        }
        let part = unread.prefix { $0 != Self.lineFeed && $0 != Self.carriageReturn }
        unread.removeFirst(part.count)
        line += part
        guard line.count - Self.lineAllowance <= maxMessage else { throw tooLarge }
        guard let ending = unread.popFirst() else {
            // A slice would keep all the bytes that were read.
            unread = []
            return nil
        }
        lastLineEndedWithReturn = ending == Self.carriageReturn
        if isFirstLine, line.starts(with: Self.byteOrderMark) { line.removeFirst(Self.byteOrderMark.count) }
        isFirstLine = false
        let whole = line
        line = []
        return whole
    }

    /// A comment is a field with no name, and is passed over like any that is not known.
    private mutating func takeField(in line: [UInt8]) throws(DocumentError) {
        let name = line.prefix { $0 != UInt8(ascii: ":") }
        var value = line.dropFirst(name.count + 1)
        if value.first == UInt8(ascii: " ") { value.removeFirst() }
        switch String(decoding: name, as: UTF8.self) {
        case "data":
            try addData(value)
        case "event":
            type = String(decoding: value, as: UTF8.self)
        case "id" where !value.contains(0):
            guard value.count <= Self.longestID else {
                throw DocumentError(.limit, "a message's id is over \(Self.longestID) bytes")
            }
            id = String(decoding: value, as: UTF8.self)
        case "retry":
            // A sign is not allowed, though `UInt32` would take a plus.
            guard value.first != UInt8(ascii: "+"), value.first != UInt8(ascii: "-") else { return }
            guard let milliseconds = UInt32(String(decoding: value, as: UTF8.self)) else { return }
            retry = .milliseconds(milliseconds)
        default:
            break
        }
    }

    private mutating func addData(_ value: ArraySlice<UInt8>) throws(DocumentError) {
        if data == nil { data = [] } else { data?.append(Self.lineFeed) }
        data?.append(contentsOf: value)
        guard data?.count ?? 0 <= maxMessage else { throw tooLarge }
    }

    /// Fields with no `data` among them are no message, but their id counts.
    private mutating func endMessage() -> Message? {
        let message = data.map { Message(type: type.isEmpty ? "message" : type, data: $0) }
        lastEventID = id
        type = ""
        data = nil
        return message
    }

    private var tooLarge: DocumentError {
        DocumentError(.limit, "a message is over max_body, which is \(maxMessage) bytes")
    }
}
