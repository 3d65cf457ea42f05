import Client
import Documents
import Glibc
import Platform
import Server

/// Tells open pages when there is news, as server-sent events. While none is open, it asks the daemon nothing.
final class Watchers {
    /// How far the daemon's events have got.
    private struct Position: Equatable, Sendable {
        let store: String?
        let eventID: Int
    }

    private static let mostPages = 256
    /// Shorter than a proxy's usual patience.
    private static let longestSilence = Duration.seconds(25)
    private static let pauseMicroseconds: UInt32 = 500_000

    private let client: DaemonClient
    private let worker: any Worker
    private var pages: [ObjectIdentifier: Exchange] = [:]
    private var isLooking = false
    /// Nil while the daemon is away.
    private var position: Position?

    init(client: DaemonClient, worker: any Worker) {
        self.client = client
        self.worker = worker
    }

    func add(_ exchange: Exchange) {
        guard pages.count < Self.mostPages else { return exchange.respond(.text(503, "Too many pages are open.")) }
        let key = ObjectIdentifier(exchange)
        pages[key] = exchange
        exchange.onEnd = { [self] in pages[key] = nil }
        exchange.stream(type: "text/event-stream", headers: Response.guards) {}
        exchange.write(Array("retry: 2000\n\n".utf8))
        look()
    }

    private func look() {
        guard !isLooking, !pages.isEmpty else { return }
        isLooking = true
        worker.run { [client, position] in
            Self.next(after: position, on: client)
        } then: { [self] latest in
            let message = latest == position ? ":\n\n" : "data: news\n\n"
            position = latest
            for page in pages.values { page.write(Array(message.utf8)) }
            isLooking = false
            look()
        }
    }

    /// Blocks until there is an event, or the daemon has come or gone, or for a while.
    private static func next(after position: Position?, on client: DaemonClient) -> Position? {
        // Bounds the load on a busy daemon, and paces the search for one that is away.
        usleep(pauseMicroseconds)
        do {
            if let position {
                try EventLog(client: client, feeds: []).wait(after: position.eventID, atMost: longestSilence)
            }
            let status = try client.status()
            return Position(store: status["store"]?.string, eventID: status["event_id"]?.int ?? 0)
        } catch {
            return nil
        }
    }
}
