import Foundation
import Synchronization

@testable import Store

/// A PostgreSQL server in a scratch folder, reached by a Unix socket there. It lives as long as the tests do.
final class ScratchPostgres: Sendable {
    struct Failure: Error { let description: String }

    static let shared = Result { try ScratchPostgres() }

    /// Starts the server, says so, and stops it when its input ends, as it does however the tests end.
    private static let script = """
        set -e
        bin=$(ls -d /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
        mkdir "$1" && cd "$1"
        if [ "$(id -u)" = 0 ]; then chown postgres . && as="/usr/sbin/runuser -u postgres --"; fi
        $as "$bin/initdb" --no-sync --auth=trust --username=pollerd data >/dev/null
        $as "$bin/pg_ctl" start -D data -l log -o "-c listen_addresses= -c fsync=off -k $1" >/dev/null
        echo started
        cat >/dev/null
        $as "$bin/pg_ctl" stop -D data -m immediate >/dev/null
        rm -rf "$1"
        """

    private let folder = "/tmp/pollerd-" + UUID().uuidString
    private let lifeline = Pipe()
    private let schemaCount = Atomic(0)

    private init() throws {
        let output = Pipe()
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments = ["-c", Self.script, "sh", folder]
        process.standardInput = lifeline
        process.standardOutput = output
        process.standardError = FileHandle.nullDevice
        try process.run()
        guard !output.fileHandleForReading.availableData.isEmpty else {
            throw Failure(description: "PostgreSQL did not start. Run `scripts/install-packages test`")
        }
    }

    /// The address of an empty schema.
    func newAddress() throws -> PostgresAddress {
        let schema = "test\(schemaCount.add(1, ordering: .relaxed).newValue)"
        let address = try PostgresAddress(
            url: "postgresql:///postgres?user=pollerd&host=\(folder)&options=-csearch_path%3D\(schema)")
        try address.run("CREATE SCHEMA \(schema)")
        return address
    }
}

extension PostgresAddress {
    /// Returns the first column of the first row, or 0.
    @discardableResult
    func run(_ sql: String) throws -> Int {
        Int(try PostgresConnection(to: self, patience: .seconds(30)).rows(sql).first?.integer(0) ?? 0)
    }
}

extension PostgresLease {
    convenience init(_ name: String, at address: PostgresAddress) {
        self.init(address: address, name: name, length: .seconds(600))
    }
}
