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

    package init() {}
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

extension Setting {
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
