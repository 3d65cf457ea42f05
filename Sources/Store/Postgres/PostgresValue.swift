import CPostgres
import Timekeeping

/// A statement's parameter. All travel in PostgreSQL's binary form, so no byte of a document is ever respelled.
enum PostgresValue {
    case integer(Int64?)
    case text(String)
    case blob([UInt8])
    case texts([String])

    static func count(_ number: Int) -> Self { .integer(Int64(number)) }
    static func time(_ time: Timestamp?) -> Self { .integer(time?.milliseconds) }

    /// The number that the server knows the type by.
    var type: Oid {
        switch self {
        case .integer: 20
        case .text: 25
        case .blob: 17
        case .texts: 1009
        }
    }

    /// Nil for NULL.
    var bytes: [UInt8]? {
        switch self {
        case .integer(let number): number.map { Self.bigEndian($0) }
        case .text(let text): Array(text.utf8)
        case .blob(let bytes): bytes
        case .texts(let texts): Self.array(of: texts)
        }
    }

    private static func array(of texts: [String]) -> [UInt8] {
        // One dimension, no NULL, the elements' type, their count, and the first index.
        let header: [UInt32] = [1, 0, PostgresValue.text("").type, UInt32(texts.count), 1]
        var bytes = header.flatMap { bigEndian($0) }
        for text in texts {
            bytes += bigEndian(UInt32(text.utf8.count))
            bytes += text.utf8
        }
        return bytes
    }

    private static func bigEndian(_ number: some FixedWidthInteger) -> [UInt8] {
        withUnsafeBytes(of: number.bigEndian) { Array($0) }
    }
}

/// The answer to one statement.
final class PostgresRows: RandomAccessCollection {
    struct Row {
        fileprivate let rows: PostgresRows
        fileprivate let index: Int32

        func isNull(_ column: Int32) -> Bool { PQgetisnull(rows.result, index, column) == 1 }
        /// For a `bigint`, a `boolean`, or an `integer` that is not negative. NULL is 0.
        func integer(_ column: Int32) -> Int64 { buffer(column).reduce(0) { $0 << 8 | Int64($1) } }
        func time(_ column: Int32) -> Timestamp { Timestamp(milliseconds: integer(column)) }
        func text(_ column: Int32) -> String { String(decoding: buffer(column), as: UTF8.self) }
        func bytes(_ column: Int32) -> [UInt8] { Array(buffer(column)) }

        private func buffer(_ column: Int32) -> UnsafeRawBufferPointer {
            UnsafeRawBufferPointer(
                start: PQgetvalue(rows.result, index, column), count: Int(PQgetlength(rows.result, index, column)))
        }
    }

    let result: OpaquePointer

    init(_ result: OpaquePointer) { self.result = result }

    deinit { PQclear(result) }

    var startIndex: Int { 0 }
    var endIndex: Int { Int(PQntuples(result)) }

    subscript(index: Int) -> Row { Row(rows: self, index: Int32(index)) }

    var status: ExecStatusType { PQresultStatus(result) }

    /// The five characters that name an error.
    var errorCode: String { errorField("C") }
    var errorMessage: String { errorField("M") }

    private func errorField(_ letter: Unicode.Scalar) -> String {
        PQresultErrorField(result, Int32(letter.value)).map { String(cString: $0) } ?? ""
    }
}
