import Client
import Platform
import Server

/// The read-only site: a client of the daemon's socket, and a server of pages. It holds no data of its own.
package final class Website {
    /// Past this many requests that wait for a thread, more are refused.
    private static let mostWaiting = 512

    /// Where a browser on this machine finds it.
    package let url: String

    private let client: DaemonClient
    private let hosts: OwnHosts
    private let reactor: Reactor
    private let pages: any Worker
    /// The daemon may have to fetch a cover first, which must not hold up a page.
    private let covers: any Worker
    private let watchers: Watchers
    private var waiting = 0

    /// Listens on a numeric address. Port 0 takes a free one. `names` are further hosts that it may be asked for by.
    package init(client: DaemonClient, host: String, port: UInt16, names: [String]) throws(SystemError) {
        self.client = client
        hosts = OwnHosts(address: host, names: names)
        reactor = try Reactor()
        pages = ThreadWorker("page", threads: 4, reactor: reactor)
        covers = ThreadWorker("cover", threads: 4, reactor: reactor)
        watchers = Watchers(client: client, worker: ThreadWorker("watch", reactor: reactor))
        let listening = try Server.listen(host: host, port: port)
        url = "http://\(hosts.localName):\(listening.port)/"
        _ = try Server(listener: listening.listener, reactor: reactor, handler: handle)
    }

    /// Whether only this machine can reach it.
    package var isOnLoopback: Bool { hosts.isLoopback }

    /// Serves for as long as the process lives.
    package func run() { reactor.run() }

    private func handle(_ exchange: Exchange) {
        guard let host = exchange.header("Host"), hosts.includes(header: host) else {
            return exchange.respond(.text(421, "That is not this site's name. To make it one, pass it with --host."))
        }
        guard exchange.method == "GET" || exchange.method == "HEAD" else {
            var refusal = Response.text(405, "This site only reads.")
            refusal.headers.append(("Allow", "GET, HEAD"))
            return exchange.respond(refusal)
        }
        if exchange.path == "/live" { return watchers.add(exchange) }
        if let asset = Response.asset(at: exchange.path) { return exchange.respond(asset) }
        guard waiting < Self.mostWaiting else { return exchange.respond(.text(503, "Too many requests are waiting.")) }

        let request = Request(host: host, path: exchange.path, query: exchange.query)
        let worker = request.steps.count == 3 && request.steps[2] == "cover" ? covers : pages
        waiting += 1
        worker.run { [client] in
            Router(request: request, client: client).response
        } then: { [self] response in
            waiting -= 1
            exchange.respond(response)
        }
    }
}

extension Exchange {
    func respond(_ response: Response) {
        respond(response.status, type: response.type, body: response.body, headers: response.allHeaders)
    }
}
