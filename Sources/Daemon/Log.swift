import Documents
import Engine
import Feeds
import Glibc
import Platform
import Polling
import Store

package enum LogMode: String, CaseIterable, Sendable { case auto, journal, text, json }

/// Events and diagnostics, to the journal or to standard output and error.
///
/// Any of those can stall, so each kind is written from a thread of its own. Events wait in the store meanwhile;
/// diagnostics past a limit are counted and dropped.
final class Log: Destination {
    private static let maxWaitingDiagnostics = 1000
    private static let maxPathFields = 100

    let type = "log"
    let batchSize = 256
    let mode: LogMode
    private let eventWriter, diagnosticWriter: ThreadWorker
    private var waiting = 0
    private var dropped = 0

    init(mode: LogMode, reactor: Reactor) {
        let automatic: LogMode = ServiceManager.isStandardErrorTheJournal ? .journal : .text
        self.mode = mode == .auto ? automatic : mode
        eventWriter = ThreadWorker("events", reactor: reactor)
        diagnosticWriter = ThreadWorker("diagnostics", reactor: reactor)
    }

    func report(_ severity: Severity, _ text: String) {
        guard waiting < Self.maxWaitingDiagnostics else {
            dropped += 1
            return
        }
        waiting += 1
        diagnosticWriter.run { [mode] in
            if mode == .journal {
                try? ServiceManager.sendToJournal(Self.fields(message: text, severity: severity))
            } else {
                let label = [Severity.error: "error: ", .warning: "warning: "][severity] ?? ""
                try? File.write(Array("pollerd: \(label)\(text.printable)\n".utf8), to: STDERR_FILENO)
            }
        } then: { [self] _ in
            waiting -= 1
            guard waiting == 0, dropped > 0 else { return }
            let count = dropped
            dropped = 0
            report(.warning, "\(count) messages were dropped while the log was stalled; no event was")
        }
    }

    /// Calls `done` once the diagnostics so far are written.
    func flush(done: @escaping () -> Void) { diagnosticWriter.run({}, then: done) }

    func deliver(_ events: [Event], attempt: Int, done: @escaping (Delivery) -> Void) -> (any Cancellable)? {
        eventWriter.run(
            { [mode] in
                do throws(SystemError) {
                    try Self.write(events, as: mode)
                    return .taken
                } catch {
                    return .failed(error.description)
                }
            }, then: done)
        return nil
    }

    func close() {}

    private static func write(_ events: [Event], as mode: LogMode) throws(SystemError) {
        var lines: [UInt8] = []
        if mode == .json { lines.reserveCapacity(events.reduce(0) { $0 + $1.bytes.count + 1 }) }
        for event in events {
            switch mode {
            case .journal: try ServiceManager.sendToJournal(fields(of: event))
            case .json:
                lines += event.bytes
                lines.append(0x0A)
            case .text, .auto: lines += "\(event.time) \(event.summary)\n".utf8
            }
        }
        try File.write(lines, to: STDOUT_FILENO)
    }

    private static func fields(message: String, severity: Severity) -> [[UInt8]] {
        ["MESSAGE=\(message.printable)", "PRIORITY=\(severity.rawValue)", "SYSLOG_IDENTIFIER=pollerd"].map {
            Array($0.utf8)
        }
    }

    private static func fields(of event: Event) -> [[UInt8]] {
        let changes = (event.json["changes"] ?? []).eachElement
        var texts = [
            "MESSAGE_ID=\(messageID(of: event.type))", "POLLERD_FEED=\(event.feed)",
            "POLLERD_TYPE=\(event.type.rawValue)", "POLLERD_EVENT_ID=\(event.id)",
        ]
        if let name = event.alertName { texts.append("POLLERD_ALERT=\(name)") }
        texts += changes.prefix(maxPathFields).map { "POLLERD_PATH=\(($0["path"]?.string ?? "").printable)" }
        return fields(message: event.summary, severity: severity(of: event.type, changes: changes))
            + texts.map { Array($0.utf8) } + ["POLLERD_EVENT=".utf8 + event.bytes]
    }

    private static func severity(of type: EventType, changes: JSON.Elements) -> Severity {
        switch type {
        case .failed: .warning
        case .recovered, .alert: .notice
        case .changed where changes.contains(where: { $0.tells(op: "crossed") }): .notice
        case .initial, .changed, .resolved: .info
        }
    }

    /// Fixed for good: people filter on them, and the journal catalog is keyed by them.
    private static func messageID(of type: EventType) -> String {
        switch type {
        case .initial: "5b1f0c6e8a7d4e3f9c2a64d1b7e09a41"
        case .changed: "c94e27a3d0b84f16a85d3e7f1c6b2d52"
        case .failed: "7e3a9d5c41f24b08b6c1e8a2f5d97c63"
        case .recovered: "a2d86f1b93c547e0ad4b5c7e0f318e74"
        case .alert: "3f6c8b21e95d4a7c8e10d4b6a93c5f85"
        case .resolved: "d81b4e97a62c4f30b5d97c3e18a4b096"
        }
    }
}
