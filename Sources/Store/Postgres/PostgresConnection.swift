import CPostgres
import Documents
import Glibc
import Timekeeping

/// One connection with its prepared statements, for one thread at a time.
///
/// Statements are queued, and go together when an answer is needed, so a thousand of them cost one round trip. No wait
/// is longer than `patience`, since a server that is frozen or cut off says nothing.
final class PostgresConnection {
    private struct Statement {
        let sql: String
        let values: [PostgresValue]
    }

    /// What the server has yet to answer, in order.
    private enum Awaited {
        case preparation(sql: String)
        case rows
        case end
    }

    /// How many statements a long job sends at a time. Each answer holds a few kilobytes until all have come.
    static let batchSize = 2000

    let label: String
    /// Once it is, nothing more can be sent, and what became of the last statements is not known.
    private(set) var isBroken = false
    private let handle: OpaquePointer
    private let patience: Duration
    private var queued: [Statement] = []
    private var awaited: [Awaited] = []
    private var preparedNames: [String: String] = [:]
    private var preparedCount = 0

    /// `settings` are the server's, for this session.
    init(to address: PostgresAddress, patience: Duration, settings: [String: String] = [:]) throws(StoreError) {
        guard let handle = address.connect() else { throw StoreError("libpq has no memory for a connection") }
        self.handle = handle
        self.patience = patience
        label = address.label
        guard PQstatus(handle) == CONNECTION_OK else {
            throw StoreError("cannot connect to \(label): \(libraryMessage)", kind: .away)
        }
        PQsetNoticeProcessor(handle, { _, _ in }, nil)
        guard PQsetnonblocking(handle, 1) == 0, PQenterPipelineMode(handle) == 1 else { throw broken(libraryMessage) }

        let limit = "\(patience.milliseconds)"
        let defaults = [
            "statement_timeout": limit, "idle_in_transaction_session_timeout": limit, "idle_session_timeout": "0",
            "jit": "off",
        ]
        for (name, value) in defaults.merging(settings, uniquingKeysWith: { $1 }) {
            queue("SELECT set_config($1, $2, false)", .text(name), .text(value))
        }
        queue("SET default_transaction_isolation = 'read committed'")
        // An event that a crash of the server could take back would leave its id to another.
        queue(
            "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'")
        try exchange()
    }

    deinit { PQfinish(handle) }

    var socket: Int32 { PQsocket(handle) }

    var hasFullBatch: Bool { queued.count >= Self.batchSize }

    func queue(_ sql: String, _ values: PostgresValue...) { queue(sql, values) }

    func queue(_ sql: String, _ values: [PostgresValue]) { queued.append(Statement(sql: sql, values: values)) }

    /// Runs what is queued and then this statement, whose rows it returns.
    func rows(_ sql: String, _ values: PostgresValue...) throws(StoreError) -> PostgresRows { try rows(sql, values) }

    func rows(_ sql: String, _ values: [PostgresValue]) throws(StoreError) -> PostgresRows {
        queue(sql, values)
        guard let rows = try exchange().last else { throw broken("it gave no answer") }
        return rows
    }

    /// Runs what is queued, and returns each statement's rows. Those after one that fails are not run.
    @discardableResult
    func exchange() throws(StoreError) -> [PostgresRows] {
        try send()
        return try receive()
    }

    /// Ends a transaction that is not to be kept, and does not wait for the answer.
    func rollBack() {
        queued = []
        guard !isBroken, awaited.isEmpty, PQtransactionStatus(handle) != PQTRANS_IDLE else { return }
        queue("ROLLBACK")
        try? send()
    }

    /// Waits for a NOTIFY, unless one has come since the last call.
    func waitForNotification(atMost limit: Duration) throws(StoreError) {
        // libpq would not look past an answer that is still to be taken.
        _ = try receive()
        let deadline = ContinuousClock.now + limit
        while !takeNotifications(), ContinuousClock.now < deadline {
            _ = try wait(toWrite: false, atMost: deadline - .now)
        }
    }

    private func takeNotifications() -> Bool {
        var isNotified = false
        while let notification = PQnotifies(handle) {
            PQfreemem(notification)
            isNotified = true
        }
        return isNotified
    }

    // MARK: Sending

    private func send() throws(StoreError) {
        let statements = queued
        queued = []
        guard !isBroken else { throw broken("it was closed") }
        for statement in statements { try send(statement) }
        guard PQpipelineSync(handle) == 1 else { throw broken(libraryMessage) }
        awaited.append(.end)
        while true {
            switch PQflush(handle) {
            case 0: return
            case 1: try waitPatiently(toWrite: true)
            default: throw broken(libraryMessage)
            }
        }
    }

    private func send(_ statement: Statement) throws(StoreError) {
        let name = try preparedName(of: statement)
        let values = statement.values.map { $0.bytes.map(CBytes.init) }
        let starts: [UnsafePointer<CChar>?] = values.map { $0?.start }
        let lengths = values.map { Int32(clamping: $0?.count ?? 0) }
        let binary: Int32 = 1
        let formats = values.map { _ in binary }
        let status = withExtendedLifetime(values) {
            PQsendQueryPrepared(handle, name, Int32(values.count), starts, lengths, formats, binary)
        }
        guard status == 1 else { throw broken(libraryMessage) }
        awaited.append(.rows)
    }

    private func preparedName(of statement: Statement) throws(StoreError) -> String {
        if let name = preparedNames[statement.sql] { return name }
        preparedCount += 1
        let name = "s\(preparedCount)"
        let types = statement.values.map(\.type)
        guard PQsendPrepare(handle, name, statement.sql, Int32(types.count), types) == 1 else {
            throw broken(libraryMessage)
        }
        preparedNames[statement.sql] = name
        awaited.append(.preparation(sql: statement.sql))
        return name
    }

    // MARK: Receiving

    private func receive() throws(StoreError) -> [PostgresRows] {
        let expected = awaited
        awaited = []
        var answers: [PostgresRows] = []
        var failure: StoreError?
        for (position, item) in expected.enumerated() {
            guard let answer = try nextResult() else { throw broken(libraryMessage) }
            if answer.status == PGRES_FATAL_ERROR {
                let error = self.error(in: answer)
                if isBroken { throw error }
                failure = failure ?? error
            }
            switch item {
            case .end:
                guard answer.status == PGRES_PIPELINE_SYNC else { throw broken(failure?.description ?? libraryMessage) }
                // What came so far answers an earlier `rollBack`.
                if position < expected.count - 1 { answers = [] }
                continue
            case .preparation(let sql):
                if answer.status != PGRES_COMMAND_OK { preparedNames[sql] = nil }
            case .rows:
                answers.append(answer)
            }
            // Each statement's results end with a nil.
            guard try nextResult() == nil else { throw broken(libraryMessage) }
        }
        if let failure { throw failure }
        return answers
    }

    private func nextResult() throws(StoreError) -> PostgresRows? {
        while PQisBusy(handle) == 1 {
            // The rest of a large TLS record may be in libpq already, where `poll` cannot see it.
            if try wait(toWrite: false, atMost: .milliseconds(5)) { continue }
            if PQisBusy(handle) == 1 { try waitPatiently(toWrite: false) }
        }
        return PQgetResult(handle).map(PostgresRows.init)
    }

    private func waitPatiently(toWrite: Bool) throws(StoreError) {
        // The second lets the server's own timeout speak first.
        guard try wait(toWrite: toWrite, atMost: patience + .seconds(1)) else { throw broken("it does not answer") }
    }

    /// Takes in what has come. False if the time ran out.
    private func wait(toWrite: Bool, atMost limit: Duration) throws(StoreError) -> Bool {
        guard socket >= 0 else { throw broken(libraryMessage) }
        var watched = pollfd(fd: socket, events: Int16(toWrite ? POLLIN | POLLOUT : POLLIN), revents: 0)
        let readyCount = poll(&watched, 1, Int32(clamping: max(limit.milliseconds, 0) + 1))
        guard PQconsumeInput(handle) == 1 else { throw broken(libraryMessage) }
        return readyCount != 0
    }

    // MARK: Errors

    private func error(in answer: PostgresRows) -> StoreError {
        let code = answer.errorCode
        let message = answer.errorMessage.printable
        // libpq's own errors have no code. The others here end the session.
        if code.isEmpty { return broken(libraryMessage) }
        if ["08", "57P", "25P03"].contains(where: code.hasPrefix) { return broken(message) }
        switch code {
        case "53100": return StoreError("cannot write to \(label): \(message)", kind: .diskFull)
        case "57014": return StoreError("\(label) is too slow to answer: \(message)", kind: .away)
        case "42P01":
            return StoreError("cannot use \(label): \(message). If it was made anew, restart pollerd")
        case "42501":
            return StoreError("cannot use \(label): \(message). Make pollerd's role the owner of it and of its tables")
        default: return StoreError("cannot use \(label): \(message)")
        }
    }

    private func broken(_ cause: String) -> StoreError {
        isBroken = true
        return StoreError("lost the connection to \(label): \(cause)", kind: .away)
    }

    /// Without the lines of advice that libpq indents.
    private var libraryMessage: String {
        let lines = String(cString: PQerrorMessage(handle)).split(separator: "\n").filter { !$0.hasPrefix("\t") }
        // There is a line for each host, and for each of TLS and none. Any of them may have the cause.
        var seen: Set<Substring> = []
        let distinct = lines.filter { seen.insert($0).inserted }
        return distinct.isEmpty ? "it was closed" : distinct.joined(separator: "; ").printable
    }
}
