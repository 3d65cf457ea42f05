import Documents
import Feeds
import Glibc
import HTTP
import Timekeeping

extension DaemonSettings {
    init(_ setting: Setting) {
        self.init()
        let keys = ["socket", "state_dir", "contact", "retention", "max_store", "metrics_listen"]
        guard let table = setting.table(keys: keys) else { return }
        socket = table["socket"]?.socketPath()
        stateDir = table["state_dir"]?.filePath()
        contact = table["contact"]?.line()
        retention = table["retention"]?.duration() ?? retention
        maxStore = table["max_store"]?.size(atMost: 1 << 50) ?? maxStore
        metricsListen = table["metrics_listen"]?.listenAddress()
    }
}

extension HostSettings {
    init(_ setting: Setting) {
        self.init()
        // An unquoted [hosts.api.example.org] is a table inside a table.
        if setting.value.children.contains(where: { $0.kind == .table }) {
            setting.refuseKey("a host's name needs quotes, as in [hosts.\"api.example.org\"]")
            return
        }
        if WebAddress("http://\(setting.name)/")?.host != setting.name.lowercased() || setting.name.contains("*") {
            setting.source.addMistake(
                "hosts: expected a host's name alone, with no scheme, port, path or wildcard",
                at: setting.value.keyPosition)
        }
        guard let table = setting.table(keys: ["connections", "spacing"]) else { return }
        connections = table["connections"]?.integer(in: 1...10_000) ?? connections
        spacing = table["spacing"]?.duration(atLeast: .zero) ?? spacing
    }
}

extension BudgetSettings {
    init?(_ setting: Setting) {
        guard let table = setting.table(keys: ["calls", "per"]) else { return nil }
        let calls = table.required("calls")?.integer(in: 1...1_000_000_000)
        let per = table.required("per")?.choice(Period.self)
        guard let calls, let per else { return nil }
        self.init(calls: calls, per: per)
    }
}

extension TranslatorConfig {
    init?(_ setting: Setting, budgets: Names) {
        guard let table = setting.table(keys: ["provider", "url", "api_key", "budget"]) else { return nil }
        let service = table.required("provider")?.choice(TranslationService.self)
        url = table["url"]?.secretURL()
        apiKey = (service == .google ? table.required("api_key") : table["api_key"])?.secretLine()
        budget = table["budget"].flatMap(budgets.resolve)
        guard let service else { return nil }
        self.service = service
    }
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

/// `HOST`, `HOST:PORT` or `[IPV6]:PORT`.
struct Authority {
    /// In lower case and without brackets.
    let host: String
    let port: UInt16?

    init?(_ text: Substring) {
        let isBracketed = text.hasPrefix("[")
        let name = isBracketed ? text.dropFirst().prefix { $0 != "]" } : text.prefix { $0 != ":" }
        guard !name.isEmpty, name.utf8.allSatisfy({ $0.isNameByte || $0 == UInt8(ascii: ":") }) else { return nil }
        guard !isBracketed || name.endIndex < text.endIndex else { return nil }
        let rest = text[name.endIndex...].dropFirst(isBracketed ? 1 : 0)
        host = name.lowercased()
        port = rest.hasPrefix(":") ? UInt16(rest.dropFirst()) : nil
        guard rest.isEmpty || port ?? 0 > 0 else { return nil }
    }
}
