import Config
import Documents
import Engine
import Feeds
import Fetching
import Platform
import Server
import Timekeeping

extension Routes {
    var status: JSON {
        let now = engine.environment.now
        let counts =
            [("total", engine.feeds.count)] + engine.feedCounts.map { ($0.state.rawValue, $0.count) } + [
                ("stale", engine.feeds.count(where: \.isStale))
            ]
        let sinks = supervisor.followers.map(\.json)
        let budgets = budgets.map { name, budget in
            JSON(object: [
                "name": JSON(name), "calls": JSON(budget.settings.calls), "per": JSON(budget.settings.per.rawValue),
                "left": JSON(budget.callsLeft(at: now)), "resets_at": JSON(budget.refill(after: now).description),
            ])
        }
        let holds = dispatcher.holds.map {
            JSON(object: ["host": JSON($0.host), "until": JSON($0.until.description)])
        }
        let standing = supervisor.standing
        let name: JSON? = standing.map { JSON($0.name) }
        let activeName: JSON? = standing.map { $0.activeName.map { JSON($0) } ?? .null }
        return JSON(object: [
            "version": JSON(pollerdVersion), "started_at": JSON(engine.startedAt.description),
            "role": JSON(standing?.role ?? "active"), "name": name, "active": activeName,
            "store": JSON(engine.store.id),
            "store_bytes": JSON(engine.store.bytesOnDisk),
            "store_error": engine.store.failure.map { JSON($0.description) } ?? .null,
            "feeds": JSON(members: counts.map { (name: $0.0, value: JSON($0.1)) }),
            "alerts": JSON(engine.feeds.reduce(0) { $0 + $1.alertsInForce.count }),
            "polls": JSON(engine.polls.reduce(0) { $0 + $1.count }), "event_id": JSON(engine.store.events.span.newest),
            "sinks": JSON(array: sinks), "budgets": JSON(array: budgets), "holds": JSON(array: holds),
        ])
    }

    /// Prometheus text. The names of feeds, alerts, sinks and budgets hold nothing that a label would have to escape.
    func metrics(_ exchange: Exchange) {
        let now = engine.environment.now
        var text = supervisor.standing?.metrics ?? ""
        func add(_ name: String, _ help: String, by label: String = "", _ samples: [(String, Int)]) {
            text += Self.heading(name, help)
            for (value, number) in samples {
                text += "pollerd_\(name)\(label.isEmpty ? "" : "{\(label)=\"\(value)\"}") \(number)\n"
            }
        }
        add("polls_total", "Polls ended since the start.", by: "result", engine.polls.map { ($0.result, $0.count) })
        add("events_total", "Events stored; also the newest event's id.", [("", Int(engine.store.events.span.newest))])
        add("feeds", "Feeds in each state.", by: "state", engine.feedCounts.map { ($0.state.rawValue, $0.count) })
        add(
            "budget_calls_left", "Calls left in the current window.", by: "budget",
            budgets.map { ($0.key, $0.value.callsLeft(at: now)) })
        add(
            "sink_lag_events", "Events that a sink has yet to take.", by: "sink",
            supervisor.followers.map { ($0.name, Int($0.lag)) })
        add(
            "sink_skipped_events_total", "Events that a sink has given up on since it started.", by: "sink",
            supervisor.followers.map { ($0.name, $0.skips?.count ?? 0) })
        text += Self.heading("alert_in_force", "1 from when an alert starts until it ends.")
        for feed in engine.feeds {
            let inForce = feed.alertsInForce
            for alert in feed.config.recipe.options.alerts {
                let labels = "feed=\"\(feed.config.name)\",alert=\"\(alert.name)\""
                text += "pollerd_alert_in_force{\(labels)} \(inForce.contains(alert.name) ? 1 : 0)\n"
            }
        }
        add("store_size_bytes", "The store's size on disk.", [("", engine.store.bytesOnDisk)])
        add("store_writable", "0 while the store cannot be written.", [("", engine.store.failure == nil ? 1 : 0)])

        let perFeed: [(name: String, help: String, value: (FeedRunner) -> String?)] = [
            (
                "feed_last_success_age_seconds", "Time since the last good poll.",
                { $0.succeededAt.map { "\(Double((now - $0).milliseconds) / 1000)" } }
            ),
            ("feed_failing", "1 if the last poll failed.", { $0.state == .failing ? "1" : "0" }),
            ("feed_stale", "1 if the data is stale.", { $0.isStale ? "1" : "0" }),
        ]
        let feeds = engine.feeds
        exchange.respond(
            type: "text/plain; version=0.0.4; charset=utf-8", head: Array(text.utf8), count: feeds.count * perFeed.count
        ) {
            index, bytes in
            let metric = perFeed[index / feeds.count]
            let feed = feeds[index % feeds.count]
            if index % feeds.count == 0 { bytes += Self.heading(metric.name, metric.help).utf8 }
            if let value = metric.value(feed) {
                bytes += "pollerd_\(metric.name){feed=\"\(feed.config.name)\"} \(value)\n".utf8
            }
        }
    }

    private var budgets: [(key: String, value: Budget)] { dispatcher.budgets.byName.sorted { $0.key < $1.key } }

    private static func heading(_ name: String, _ help: String) -> String {
        "# HELP pollerd_\(name) \(help)\n# TYPE pollerd_\(name) \(name.hasSuffix("_total") ? "counter" : "gauge")\n"
    }
}

extension FollowerStatus {
    fileprivate var json: JSON {
        let lastSkip = skips.map { skips in
            JSON(object: [
                "event_id": JSON(skips.lastEventID), "time": JSON(skips.lastTime.description),
                "reason": JSON(skips.lastReason), "ongoing": JSON(skips.isOngoing),
            ])
        }
        let errorText: JSON = error.map { JSON($0) } ?? .null
        let warningText: JSON = warning.map { JSON($0) } ?? .null
        let waitText: JSON = waitsUntil.map { JSON($0.description) } ?? .null
        return JSON(object: [
            "name": JSON(name), "type": JSON(type), "cursor": JSON(cursor), "lag": JSON(lag), "error": errorText,
            "skipped": JSON(skips?.count ?? 0), "last_skip": lastSkip ?? .null, "warning": warningText,
            "waits_until": waitText,
        ])
    }
}
