import Glibc
import Platform
import Server

/// A loopback origin with made-up weather, rates and a chart, and a scratch config that polls it.
package final class Simulation {
    private let folder: String

    package var configPath: String { "\(folder)/pollerd.toml" }
    package var stateDir: String { "\(folder)/state" }
    package var socket: String { "\(folder)/sock" }

    private init(folder: String) { self.folder = folder }

    package static func start() throws -> Simulation {
        // A socket's path must be short.
        let parent = environmentValue("TMPDIR").flatMap { $0.utf8.count <= 70 ? $0 : nil } ?? "/tmp"
        var template = Array("\(parent)/pollerd-demo-XXXXXX".utf8CString)
        guard
            let folder = template.withUnsafeMutableBufferPointer({
                $0.baseAddress.flatMap(mkdtemp).map { String(cString: $0) }
            })
        else { throw SystemError("cannot create a scratch folder in \(parent)") }
        let simulation = Simulation(folder: folder)
        let (listener, port) = try Server.listen(host: "127.0.0.1", port: 0)
        let file = try systemCall("cannot write \(simulation.configPath)") { creat(simulation.configPath, 0o600) }
        defer { close(file) }
        try File.write(Array(config(origin: "http://127.0.0.1:\(port)").utf8), to: file)

        let reactor = try Reactor()
        var world = SimulatedWorld()
        _ = try Server(listener: listener, reactor: reactor) { exchange in
            let reply = world.reply(to: exchange.path)
            exchange.respond(reply == nil ? 404 : 200, type: "application/json", body: reply?.bytes ?? [])
        }
        startThread(named: "origin", reactor.run)
        // A proxy in the environment could not reach our loopback.
        setenv("no_proxy", "127.0.0.1", 1)
        return simulation
    }

    package func cleanUp() {
        for folder in [stateDir, folder] {
            for name in (try? File.names(in: folder)) ?? [] { unlink("\(folder)/\(name)") }
            rmdir(folder)
        }
    }

    private static func config(origin: String) -> String {
        """
        [feeds.paris]
        provider = "open-meteo"
        url = "\(origin)/paris"
        latitude = 48.85
        longitude = 2.35
        every = "2s"
        forecast = true
        alerts = ["frost", "rain"]

        [feeds.tokyo]
        provider = "open-meteo"
        url = "\(origin)/tokyo"
        latitude = 35.69
        longitude = 139.69
        every = "5s"
        forecast = true
        alerts = ["frost", "rain"]

        [feeds.euro]
        provider = "frankfurter"
        url = "\(origin)/euro"
        every = "3s"
        backfill = "30d"
        backfill_url = "\(origin)/euro/past"
        rules = [{ path = "rates", min_change = "0.25%" }, { path = "rates.USD", levels = [1.17] }]

        [[feeds.euro.alerts]]
        name = "high"
        when = "rates.USD > max(past(rates.USD, '30d'))"
        until = "rates.USD < 1.16"
        say = "a 30-day high, at {rates.USD} dollars"

        [feeds.top-songs]
        provider = "apple-music"
        url = "\(origin)/songs"
        every = "3s"

        """
    }
}
