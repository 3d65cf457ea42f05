import Feeds
import HTTP

/// `[hosts."NAME"]`.
package struct HostSettings: Equatable, Sendable {
    package var connections = 6
    package var spacing = Duration.zero

    package init() {}
}

extension HostSettings: KeyedTable {
    static let defaults = HostSettings()
    static let keys = declare([
        Key(
            "connections", \.connections, .integer(in: 1...10_000),
            default: "`6`, or `1` for the host of \(Providers.names { $0.connections == 1 }.asCode)",
            help: "The most requests at a time. Held long polls don't count"),
        Key(
            "spacing", \.spacing, .duration(atLeast: .zero),
            help: "The least time from one request's start to the next"),
    ])

    /// Reads a host's table, and checks the name that it is under.
    static func read(named setting: Setting) -> HostSettings? {
        // An unquoted [hosts.api.example.org] is a table inside a table.
        if setting.value.children.contains(where: { $0.kind == .table }) {
            setting.refuseKey("a host's name needs quotes, as in [hosts.\"api.example.org\"]")
            return nil
        }
        let isHostAlone = WebAddress("http://\(setting.name)/")?.host == setting.name.lowercased()
        if !isHostAlone || setting.name.contains("*") {
            setting.source.addMistake(
                "hosts: expected a host's name alone, with no scheme, port, path or wildcard",
                at: setting.value.keyPosition)
        }
        return read(setting)
    }
}
