import Glibc
import Platform

/// `[daemon]`.
package struct DaemonSettings: Equatable, Sendable {
    package var socket: String?
    package var stateDir: String?
    package var contact: String?
    package var retention = Duration.seconds(90 * 86_400)
    package var maxStore = 1 << 30
    package var metricsListen: ListenAddress?
    /// The URL of a PostgreSQL database, which then holds the state.
    package var store: Secret?
    package var lease = Duration.seconds(15)
    package var name: String?

    package init() {}

    /// What other daemons on the same database call this one.
    package var nameOrHost: String {
        if let name { return name }
        var host = [CChar](repeating: 0, count: 256)
        gethostname(&host, host.count - 1)
        return String(decoding: host.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}

extension DaemonSettings: KeyedTable {
    static let defaults = DaemonSettings()
    static let keys = declare([
        Key(
            "socket", \.socket, .socketPath,
            default: "`/run/pollerd/pollerd.sock`; for a user, under `$XDG_RUNTIME_DIR/pollerd`",
            help: "Where commands reach the daemon"
        ).printed { .text($0.socket ?? Locations.daemonSocket) },
        Key(
            "state_dir", \.stateDir, .filePath, default: "`/var/lib/pollerd`; for a user, `$XDG_STATE_HOME/pollerd`",
            help: "The folder of the store"
        ).printed { .text($0.stateDir ?? Locations.daemonState) },
        Key("contact", \.contact, .line, help: "An address or a site, sent in the User-Agent"),
        Key(
            "retention", \.retention, .duration,
            help: "How long events, past snapshots and feeds that left the config are kept"),
        Key("max_store", \.maxStore, .size(atMost: 1 << 50), help: "The store's size, past which history is dropped"),
        Key(
            "metrics_listen", \.metricsListen, .listenAddress, default: "Off",
            help: "A numeric address and port, such as `\"127.0.0.1:9772\"`, that serves only `/metrics`"),
        Key(
            "store", \.store, .databaseURL, default: "SQLite, in `state_dir`",
            help: "A `postgresql://` URL. The state is then kept in that database, for a [standby](standby.md)"),
        Key(
            "lease", \.lease, .duration(atLeast: .seconds(1)), default: "`\"15s\"`",
            help: "With `store`, how long the active daemon may be silent before a standby takes over"
        ).omitted { $0.store == nil },
        Key("name", \.name, .line, default: "The host's name", help: "With `store`, what the daemon is called"),
    ])
}

package struct ListenAddress: Equatable, Sendable, CustomStringConvertible {
    /// A numeric IPv4 or IPv6 address, without brackets.
    package let host: String
    package let port: UInt16

    package init(host: String, port: UInt16) {
        self.host = host
        self.port = port
    }

    package var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }
}

extension ValueType where Value == ListenAddress {
    fileprivate static var listenAddress: Self { Self(read: { $0.listenAddress() }, write: { .text($0.description) }) }
}

extension ValueType where Value == Secret {
    fileprivate static var databaseURL: Self {
        Self(read: { $0.databaseURL() }, write: { .masked($0) }, isSecret: true)
    }
}

extension Setting {
    fileprivate func databaseURL() -> Secret? {
        secret { text in
            guard let line = checkedLine(text) else { return nil }
            guard line.hasPrefix("postgresql://") || line.hasPrefix("postgres://") else {
                return refused("expected a URL such as \"postgresql://pollerd@db.example.org/pollerd\"")
            }
            return line
        }
    }

    fileprivate func listenAddress() -> ListenAddress? {
        let expected = "a numeric address and a port, such as \"127.0.0.1:9772\" or \"[::1]:9772\""
        guard let text = token(expected: expected) else { return nil }
        guard let authority = Authority(text[...]), let port = authority.port else {
            return refused("expected \(expected)")
        }
        let host = authority.host == "localhost" ? "127.0.0.1" : authority.host
        var parsed = in6_addr()
        guard inet_pton(host.contains(":") ? AF_INET6 : AF_INET, host, &parsed) == 1 else {
            return refused("expected \(expected)")
        }
        return ListenAddress(host: host, port: port)
    }
}
