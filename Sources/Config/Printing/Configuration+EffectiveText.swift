import Feeds
import HTTP
import Platform
import Timekeeping

extension Configuration {
    /// The config as TOML, with the defaults filled in and the secrets masked.
    package var effectiveText: String {
        var text = "[daemon]\n" + daemon.entries.lines
        func add(_ section: String, _ name: String, _ parts: TomlEntries...) {
            text += "\n[\(section).\(TomlEntries.key(name))]\n" + parts.map(\.lines).joined()
        }
        for (name, host) in hosts.sorted(by: { $0.key < $1.key }) { add("hosts", name, host.entries) }
        for (name, budget) in budgets.sorted(by: { $0.key < $1.key }) { add("budgets", name, budget.entries) }
        for feed in feeds { add("feeds", feed.name, feed.recipe.entries, feed.entries(showing: .masks)) }
        for sink in sinks { add("sinks", sink.name, sink.entries) }
        if let translator { text += "\n[translator]\n" + translator.entries.lines }
        return text
    }
}

extension DaemonSettings {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            table.add("socket", socket ?? Locations.daemonSocket)
            table.add("state_dir", stateDir ?? Locations.daemonState)
            table.add("contact", contact)
            table.add("retention", retention)
            table.add("max_store", ByteSize.text(maxStore))
            table.add("metrics_listen", metricsListen?.description)
        }
    }
}

extension HostSettings {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            table.add("connections", connections)
            table.add("spacing", spacing)
        }
    }
}

extension BudgetSettings {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            table.add("calls", calls)
            table.add("per", per.rawValue)
        }
    }
}

extension SinkConfig {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            switch target {
            case .webhook(let url, let headers, let format):
                table.add("type", "webhook")
                table.add("url", url.printableURL)
                table.add("headers", Disclosure.masks.table(headers))
                table.add("format", format.rawValue)
            case .exec(let command):
                table.add("type", "exec")
                table.add("command", command)
            case .mqtt(let broker):
                table.add("type", "mqtt")
                table.add(broker.entries)
            }
            table.add("feeds", feeds?.sorted())
            table.add("types", types?.sorted())
            table.add("ops", ops?.sorted())
            table.add("paths", paths?.map { $0.isEmpty ? "$" : $0 })
        }
    }
}

extension MQTTTarget {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            let url = (usesTLS ? "mqtts://" : "mqtt://") + ListenAddress(host: host, port: port).description
            table.add("url", host.isEmpty ? Secret.mask : url)
            table.add("tls", ca.map { TLSFiles(ca: $0).entries })
            table.add("topic", topic)
            table.add("user", user)
            table.add("password", password?.description)
        }
    }
}

extension TranslatorConfig {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            table.add("provider", service.rawValue)
            table.add("url", url?.printableURL)
            table.add("api_key", apiKey?.description)
            table.add("budget", budget)
        }
    }
}
