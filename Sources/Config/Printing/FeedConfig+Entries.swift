import Documents
import Feeds
import HTTP
import Timekeeping

extension FeedConfig {
    /// Every setting outside the recipe, with the defaults filled in.
    func entries(showing show: Disclosure) -> TomlEntries {
        TomlEntries { table in
            // A provider's own endpoint may depend on its keys, and giving it as `url` would freeze it.
            table.add("url", url.map(show.url))
            table.add("geocoding_url", geocodingURL.map { show.url(Secret($0)) })
            table.add("api_key", apiKey.map(show.text))
            addSchedule(to: &table)
            table.add("query", show.table(details.value.query))
            table.add("headers", show.table(details.value.headers))
            table.add("method", method)
            table.add("body", body.map(show.text))
            table.add("auth", auth?.entries(showing: show))
            table.add("tls", tls?.entries)
            table.add("proxy", proxy.map { show == .masks ? $0.printableProxy : show.text($0) })
            table.add("unix_socket", unixSocket)
            table.add("timeout", timeout)
            table.add("max_body", ByteSize.text(maxBody))
            table.add("budget", budget)
            table.add("fail_after", failAfter)
            table.add("stale_after", staleAfter)
            table.add("max_unchanged", maxUnchanged)
            table.add("pages", pages?.entries)
            table.add("history", keepsHistory)
        }
    }

    private func addSchedule(to table: inout TomlEntries) {
        switch schedule {
        case .every(let interval):
            table.add("every", interval)
        case .cron(let cron):
            table.add("cron", cron.text)
            table.add("timezone", cron.zone.name)
        case .longPoll(let longPoll):
            return table.add("long_poll", longPoll.entries)
        }
        table.add("cache", obeysCache ? "obey" : "ignore")
    }
}

extension Recipe {
    var entries: TomlEntries {
        TomlEntries { table in
            table.add("provider", provider.name)
            if provider.kind != .any { addProviderKeys(to: &table) }
            table.add("select", options.select)
            if let fields = options.fields {
                table.add("fields", TomlEntries { for field in fields { $0.add(field.name, field.path) } })
            }
            table.add("require", options.require.nonEmpty)
            table.add("ignore", options.ignore.nonEmpty)
            table.add("lists", options.lists.map(\.entries).nonEmpty)
            table.add("rules", options.rules.map(\.entries).nonEmpty)
            table.add("confirm", options.delta ? nil : options.confirm)
        }
    }

    private func addProviderKeys(to table: inout TomlEntries) {
        let keys = provider.keys
        table.add("latitude", options.coordinates?.latitude)
        table.add("longitude", options.coordinates?.longitude)
        table.add("place", options.place)
        if keys.contains("units") { table.add("units", options.units.rawValue) }
        table.add("language", options.language)
        if keys.contains("base") { table.add("base", options.base ?? ProviderDefaults.base) }
        table.add("symbols", options.symbols)
        if keys.contains("country") { table.add("country", options.country ?? ProviderDefaults.country) }
        if keys.contains("chart") { table.add("chart", options.chart ?? ProviderDefaults.chart) }
        if keys.contains("limit") { table.add("limit", options.limit ?? ProviderDefaults.limit) }
        table.add("artists", options.artists)
    }
}

extension Rule {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            table.add("path", path)
            if case .absolute(let amount) = minChange {
                table.add("min_change", amount)
            } else {
                table.add("min_change", minChange?.spelling)
            }
            table.add("levels", levels)
            table.add("hysteresis", hysteresis)
            table.add("quiet", quiet)
        }
    }
}

extension ListRule {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            table.add("path", path)
            table.add("key", key)
            table.add("ranked", ranked)
            table.add("moves", moves?.rawValue)
            table.add("min_move", minMove)
            table.add("window", window)
        }
    }
}

extension LongPoll {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            switch cursor {
            case .header(let name): table.add("cursor", "header:" + name)
            case .path(let path): table.add("cursor", path)
            }
            table.add("param", param)
            table.add("add", add)
            table.add("wait", wait)
            table.add("delta", delta)
        }
    }
}

extension Pages {
    fileprivate var entries: TomlEntries {
        TomlEntries { table in
            switch next {
            case .link: table.add("next", "link")
            case .path(let path): table.add("next", path)
            }
            table.add("param", param)
            table.add("max", max)
        }
    }
}

extension Auth {
    fileprivate func entries(showing show: Disclosure) -> TomlEntries {
        TomlEntries { table in
            switch self {
            case .basic(let user, let password):
                // Some services take their key as the user, with no password.
                table.add("user", password.reveal().isEmpty ? show.text(Secret(user)) : user)
                table.add("password", show.text(password))
            case .bearer(let token):
                table.add("bearer", show.text(token))
            case .oauth(let client):
                table.add("token_url", show.url(client.tokenURL))
                table.add("client_id", show.text(client.clientID))
                table.add("client_secret", show.text(client.clientSecret))
                table.add("scopes", client.scopes.nonEmpty)
            }
        }
    }
}

extension TLSFiles {
    var entries: TomlEntries {
        TomlEntries { table in
            table.add("ca", ca)
            table.add("cert", cert)
            table.add("key", key)
        }
    }
}

extension Secret {
    fileprivate var printableProxy: String { ProxyAddress(reveal())?.printable ?? Self.mask }
}
