import CSQLite
import Glibc

/// One SQLite connection with its prepared statements, for one thread at a time.
final class Database {
    enum Value {
        case integer(Int64)
        case text(String)
        case blob([UInt8])
        case null
    }

    struct Row {
        fileprivate let statement: OpaquePointer

        func isNull(_ column: Int32) -> Bool { sqlite3_column_type(statement, column) == SQLITE_NULL }
        func integer(_ column: Int32) -> Int64 { sqlite3_column_int64(statement, column) }
        func text(_ column: Int32) -> String { String(decoding: buffer(column), as: UTF8.self) }
        func bytes(_ column: Int32) -> [UInt8] { Array(buffer(column)) }

        private func buffer(_ column: Int32) -> UnsafeRawBufferPointer {
            let start = sqlite3_column_blob(statement, column)
            return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column)))
        }
    }

    let path: String
    private var connection: OpaquePointer?
    /// By the address of their text, which is a literal.
    private var statements: [UnsafePointer<UInt8>: OpaquePointer] = [:]

    init(path: String, readOnly: Bool) throws(StoreError) {
        self.path = path
        let mode = readOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
        try check(sqlite3_open_v2(path, &connection, mode | SQLITE_OPEN_NOMUTEX, nil))
        sqlite3_busy_timeout(connection, 1000)
    }

    deinit {
        for statement in statements.values { sqlite3_finalize(statement) }
        sqlite3_close(connection)
    }

    var changedRows: Int { Int(sqlite3_changes(connection)) }

    /// Runs statements that are not worth keeping prepared.
    func execute(_ script: String) throws(StoreError) { try check(sqlite3_exec(connection, script, nil, nil, nil)) }

    func run(_ sql: StaticString, _ values: Value...) throws(StoreError) { try scan(sql, values) { _ in true } }

    func first<Output>(_ sql: StaticString, _ values: Value..., as read: (Row) -> Output) throws(StoreError) -> Output?
    {
        var output: Output?
        try scan(sql, values) { row in
            output = read(row)
            return false
        }
        return output
    }

    func all<Output>(_ sql: StaticString, _ values: Value..., as read: (Row) -> Output) throws(StoreError) -> [Output] {
        var outputs: [Output] = []
        try scan(sql, values) { row in
            outputs.append(read(row))
            return true
        }
        return outputs
    }

    /// The first column of the first row; 0 if there is none.
    func integer(_ sql: StaticString) throws(StoreError) -> Int64 { try first(sql) { $0.integer(0) } ?? 0 }

    /// Visits rows until `visit` returns false.
    func scan(_ sql: StaticString, _ values: [Value], visit: (Row) -> Bool) throws(StoreError) {
        let statement = try prepared(sql)
        defer {
            sqlite3_reset(statement)
            sqlite3_clear_bindings(statement)
        }
        try step(statement, binding: values[...], visit: visit)
    }

    /// SQLite reads a blob where it lies, as it may be many megabytes. So all that follows happens while it is lent.
    private func step(_ statement: OpaquePointer, binding values: ArraySlice<Value>, visit: (Row) -> Bool)
        throws(StoreError)
    {
        for position in values.indices {
            let index = Int32(position + 1)
            switch values[position] {
            case .null: try check(sqlite3_bind_null(statement, index))
            case .integer(let number): try check(sqlite3_bind_int64(statement, index, number))
            case .text(let text): try check(sqlite3_bind_text(statement, index, text, -1, sqlite3_transient()))
            case .blob(let bytes) where bytes.isEmpty: try check(sqlite3_bind_zeroblob(statement, index, 0))
            case .blob(let bytes):
                return try bytes.withUnsafeBufferPointer { blob throws(StoreError) in
                    try check(sqlite3_bind_blob64(statement, index, blob.baseAddress, UInt64(blob.count), nil))
                    try step(statement, binding: values[(position + 1)...], visit: visit)
                }
            }
        }
        while true {
            let code = sqlite3_step(statement)
            guard code == SQLITE_ROW else { return try check(code == SQLITE_DONE ? SQLITE_OK : code) }
            guard visit(Row(statement: statement)) else { return }
        }
    }

    func transaction<Output>(_ body: () throws(StoreError) -> Output) throws(StoreError) -> Output {
        try run("BEGIN")
        do {
            let output = try body()
            try run("COMMIT")
            return output
        } catch {
            // SQLite has rolled back by itself after some errors.
            try? run("ROLLBACK")
            throw error
        }
    }

    /// A transaction that writes. It fails unless the disk has room for all of it.
    func change<Output>(_ body: () throws(StoreError) -> Output) throws(StoreError) -> Output {
        try transaction { () throws(StoreError) in
            let output = try body()
            try claimDiskSpace()
            return output
        }
    }

    /// Moves the write-ahead log into the file and empties it.
    func checkpoint() throws(StoreError) { try execute("PRAGMA wal_checkpoint(TRUNCATE)") }

    /// Takes the disk space that the file will need for the open transaction.
    ///
    /// A commit goes to the write-ahead log first. If the disk filled before the log was copied into the file, the log
    /// could never be emptied, and nothing could be deleted either.
    private func claimDiskSpace() throws(StoreError) {
        // SQLite heeds the size only once it has a chunk size.
        var chunkBytes: Int32 = 16 << 10
        sqlite3_file_control(connection, nil, SQLITE_FCNTL_CHUNK_SIZE, &chunkBytes)
        var bytes = sqlite3_int64(try fileBytes())
        guard sqlite3_file_control(connection, nil, SQLITE_FCNTL_SIZE_HINT, &bytes) == SQLITE_OK else { throw diskFull }
    }

    private var diskFull: StoreError { StoreError("cannot write \(path): the disk is full", kind: .diskFull) }

    private func prepared(_ sql: StaticString) throws(StoreError) -> OpaquePointer {
        if let statement = statements[sql.utf8Start] { return statement }
        var statement: OpaquePointer?
        try check(sqlite3_prepare_v3(connection, "\(sql)", -1, UInt32(SQLITE_PREPARE_PERSISTENT), &statement, nil))
        guard let statement else { throw StoreError("empty statement") }
        statements[sql.utf8Start] = statement
        return statement
    }

    private func check(_ code: Int32) throws(StoreError) {
        guard code != SQLITE_OK else { return }
        let message = String(cString: sqlite3_errmsg(connection))
        switch code {
        case SQLITE_CORRUPT, SQLITE_NOTADB: throw .damaged(path, message)
        case SQLITE_FULL: throw diskFull
        case SQLITE_IOERR, SQLITE_CANTOPEN:
            let cause = sqlite3_system_errno(connection)
            if cause == ENOSPC || cause == EDQUOT { throw diskFull }
            throw StoreError("cannot use \(path): \(message) (\(String(cString: strerror(cause))))")
        default: throw StoreError("cannot use \(path): \(message)")
        }
    }
}
