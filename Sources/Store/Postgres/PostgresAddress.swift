import CPostgres
import Platform

/// Where a database is, and how to log in. No error made here quotes the URL, since it may hold a password.
package struct PostgresAddress: Sendable {
    private static let connectSeconds = 4

    /// What messages call it, such as `the database pollerd on db.example.org`.
    package let label: String
    private let url: String
    private let hasSeveralHosts: Bool
    /// Of several hosts, the one that last let us in. A dead one before it would cost each connection a timeout.
    private let lastServer = Monitor<Parameters>([])

    package init(url: String) throws(StoreError) {
        let malformed = StoreError(
            "daemon.store is not a URL that libpq can read. Check the names of its parameters, and write any "
                + "@, /, % or space in the password as %40, %2F, %25 or %20")
        guard let settings = Self.settings(in: url) else { throw malformed }
        // An @ or a / that is not escaped, or an & for the ?, would put the password in these, which messages show.
        let host = settings["host"] ?? settings["hostaddr"]
        let name = settings["dbname"]
        let isPortSound = (settings["port"] ?? "").allSatisfy { $0.isNumber || $0 == "," }
        guard isPortSound, host?.contains("@") != true, name?.contains(where: "@&=".contains) != true else {
            throw malformed
        }
        self.url = url
        hasSeveralHosts = host?.contains(",") == true
        label = "the database" + (name.map { " \($0)" } ?? "") + (host.map { " on \($0)" } ?? "")
    }

    /// Blocks. The caller owns the result, which may be a connection that failed.
    func connect() -> OpaquePointer? {
        let server = lastServer.withLock { $0 }
        if !server.isEmpty {
            let handle = withParameters(overriddenBy: server) { PQconnectdbParams($0, $1, 1) }
            if PQstatus(handle) == CONNECTION_OK { return handle }
            PQfinish(handle)
        }
        let handle = withParameters { PQconnectdbParams($0, $1, 1) }
        if hasSeveralHosts { lastServer.withLock { $0 = Self.server(of: handle) } }
        return handle
    }

    private static func server(of handle: OpaquePointer?) -> Parameters {
        guard PQstatus(handle) == CONNECTION_OK else { return [] }
        let parts = [("host", PQhost(handle)), ("hostaddr", PQhostaddr(handle)), ("port", PQport(handle))]
        return parts.compactMap { key, value in value.map { (key, String(cString: $0)) } }
    }

    /// Whether the server takes connections, if not necessarily ours.
    var isServerUp: Bool {
        let answer = withParameters { PQpingParams($0, $1, 1) }
        return answer == PQPING_OK || answer == PQPING_NO_ATTEMPT
    }

    private typealias Strings = UnsafePointer<UnsafePointer<CChar>?>

    private typealias Parameters = [(key: String, value: String)]

    private func withParameters<Output>(
        overriddenBy overrides: Parameters = [], _ body: (_ names: Strings, _ values: Strings) -> Output
    ) -> Output {
        // The URL overrides those before it.
        let usual: KeyValuePairs = [
            "connect_timeout": "\(Self.connectSeconds)", "keepalives_idle": "30", "tcp_user_timeout": "30000",
            "fallback_application_name": "pollerd", "target_session_attrs": "read-write", "dbname": url,
            "client_encoding": "UTF8",
        ]
        let parameters = Array(usual) + overrides
        let names = parameters.map { CBytes(Array($0.key.utf8)) }
        let values = parameters.map { CBytes(Array($0.value.utf8)) }
        return withExtendedLifetime((names, values)) {
            body(names.map(\.start) + [nil], values.map(\.start) + [nil])
        }
    }

    private static func settings(in url: String) -> [String: String]? {
        guard let options = PQconninfoParse(url, nil) else { return nil }
        defer { PQconninfoFree(options) }
        var settings: [String: String] = [:]
        var option = options
        while let name = option.pointee.keyword {
            if let value = option.pointee.val { settings[String(cString: name)] = String(cString: value) }
            option += 1
        }
        return settings
    }
}

/// A copy of some bytes that stays in one place, with a zero after it.
final class CBytes {
    let count: Int
    private let memory: UnsafeMutablePointer<CChar>

    init(_ bytes: [UInt8]) {
        count = bytes.count
        memory = .allocate(capacity: count + 1)
        UnsafeMutableRawBufferPointer(start: memory, count: count).copyBytes(from: bytes)
        memory[count] = 0
    }

    deinit { memory.deallocate() }

    var start: UnsafePointer<CChar>? { UnsafePointer(memory) }
}
