import CLinux
import Config
import Documents
import Engine
import Glibc
import Platform
import Polling
import Server
import Store
import Timekeeping

package struct RunOptions {
    let configPath: String
    let stateDir: String?
    let socket: String?
    let log: LogMode

    package init(configPath: String, stateDir: String?, socket: String?, log: LogMode) {
        self.configPath = configPath
        self.stateDir = stateDir
        self.socket = socket
        self.log = log
    }
}

/// The running process: it joins the engine to the journal, the socket, signals and systemd.
package final class Daemon {
    /// How long a stalled disk or journal may delay the exit. What they have not taken follows the next start.
    private static let shutdownLimit = Duration.seconds(3)

    let engine: Engine
    let sinks: Sinks
    let lookups: Lookups
    private(set) var configuration: Configuration

    private let configPath: String
    private let reactor: Reactor
    private let log: Log
    private let listener: Listener
    private let configLoader: ThreadWorker
    private var subscriptions: Set<AnyCancellable> = []
    private var isStopping = false

    /// Runs on this thread until SIGTERM or SIGINT.
    package static func run(_ options: RunOptions) throws {
        let reactor = try Reactor()
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        // Subscribed first, so that a signal during a slow start waits for the loop instead of killing us.
        var daemon: Daemon?
        let signals = SignalPublisher(SIGTERM, SIGINT, SIGHUP).receive(on: EventLoop(reactor: reactor)).sink { signal in
            if signal == SIGHUP { daemon?.reload { _ in } } else { daemon?.stop() }
        }
        daemon = try Daemon(options, reactor: reactor)
        try daemon?.start()
        // Freeing every feed would only delay the exit.
        _ = daemon.map(Unmanaged.passRetained)
        withExtendedLifetime(signals) { reactor.run() }
    }

    private init(_ options: RunOptions, reactor: Reactor) throws {
        _ = linux_raise_file_limit()
        (self.reactor, configPath) = (reactor, options.configPath)
        configuration = try Configuration.load(path: configPath, secrets: .required)
        configLoader = ThreadWorker("config", reactor: reactor)
        log = Log(mode: options.log, reactor: reactor)
        let (store, writer) = try Store.open(
            folder: options.stateDir ?? configuration.daemon.stateDir ?? Locations.daemonState)
        listener = try Listener(path: options.socket ?? configuration.daemon.socket ?? Locations.daemonSocket)
        engine = try Engine(
            store: store, writer: writer, configuration: configuration, world: .live(on: reactor, report: log.report))
        sinks = try Sinks(log: log, engine: engine, reactor: reactor, socket: listener.path)
        lookups = Lookups(engine: engine)
        sinks.apply(configuration.sinks)
    }

    private func start() throws {
        let routes = Routes(daemon: self)
        routes.server = try Server(listener: listener.descriptor, reactor: reactor, handler: routes.handle)
        if let address = configuration.daemon.metricsListen {
            _ = try Server(
                listener: Server.listen(host: address.host, port: address.port).listener, reactor: reactor,
                handler: routes.handleMetricsOnly)
        }
        watchMachine()
        if let interval = ServiceManager.watchdogInterval {
            RepeatingTimerPublisher(interval: interval, scheduler: scheduler)
                .sink { ServiceManager.notify("WATCHDOG=1") }.store(in: &subscriptions)
        }
        if ServiceManager.isListening {
            engine.updates.throttle(for: .seconds(2), scheduler: scheduler, latest: true)
                .sink { [self] _ in if !isStopping { ServiceManager.notify(statusLine) } }.store(in: &subscriptions)
        }
        for warning in configuration.warnings { log.report(.warning, warning) }
        log.report(
            .info,
            "version \(pollerdVersion) is polling \(counted(engine.feeds.count, "feed")); socket \(listener.path)")
        releaseFreeMemory()
        ServiceManager.notify("READY=1\n\(statusLine)")
    }

    private var scheduler: any Scheduler { engine.world.scheduler }

    private var statusLine: String {
        let states = engine.feedCounts.filter { $0.count > 0 }.map { "\($0.count) \($0.state.rawValue)" }
        return "STATUS=\(counted(engine.feeds.count, "feed"))"
            + (states.isEmpty ? "" : ": " + states.joined(separator: ", "))
    }

    private func watchMachine() {
        // A flapping link must not undo the back-off again and again.
        let routes = PassthroughSubject<Void, Never>()
        routes.throttle(for: .seconds(10), scheduler: scheduler, latest: true)
            .sink { [engine] in engine.networkDidAppear() }.store(in: &subscriptions)
        do {
            try MachineWatch.clock(on: reactor, handler: engine.clockDidJump)
            try MachineWatch.defaultRoute(on: reactor) { routes.send(()) }
        } catch {
            log.report(.warning, error.description)
        }
    }

    /// Reading a large config leaves much freed memory behind.
    private func releaseFreeMemory() { malloc_trim(0) }

    // MARK: Reloading

    /// Reads the config again. If it has mistakes, the old one keeps running.
    func reload(done: @escaping (Result<(Engine.Reload, warnings: [String]), any Error>) -> Void) {
        guard !isStopping else { return done(.failure(StartError("pollerd is stopping"))) }
        ServiceManager.notify("RELOADING=1")
        configLoader.run { [configPath] in
            Result { try Configuration.load(path: configPath, secrets: .required) }
        } then: { [self] loaded in
            guard !isStopping else { return done(.failure(StartError("pollerd is stopping"))) }
            let result = Result { try adopt(loaded.get()) }
            if case .failure(let error) = result {
                for mistake in (error as? ConfigErrors)?.mistakes.map(\.description) ?? ["\(error)"] {
                    log.report(.error, mistake)
                }
                log.report(.error, "the config was not reloaded; the old one keeps running")
            }
            ServiceManager.notify("READY=1\n\(statusLine)")
            done(result)
            reactor.post(releaseFreeMemory)
        }
    }

    private func adopt(_ new: Configuration) throws -> (Engine.Reload, warnings: [String]) {
        let reload = try engine.apply(new)
        sinks.apply(new.sinks)
        let (before, after) = (configuration.daemon, new.daemon)
        let fixed = [
            ("socket", before.socket != after.socket), ("state_dir", before.stateDir != after.stateDir),
            ("metrics_listen", before.metricsListen != after.metricsListen),
        ]
        let warnings = new.warnings + fixed.filter(\.1).map { "daemon.\($0.0) takes effect at the next restart" }
        configuration = new
        for warning in warnings { log.report(.warning, warning) }
        log.report(
            .info,
            "reloaded \(counted(new.feeds.count, "feed")): \(reload.added) added, \(reload.changed) changed, \(reload.removed) removed"
        )
        return (reload, warnings)
    }

    // MARK: Stopping

    private func stop() {
        guard !isStopping else { return }
        isStopping = true
        ServiceManager.notify("STOPPING=1\nSTATUS=Stopping")
        listener.remove()
        _ = scheduler.schedule(at: scheduler.now + Self.shutdownLimit, reactor.stop)
        engine.stopFeeds { [self] in
            sinks.stop { [self] in
                engine.close { [self] in log.flush(done: reactor.stop) }
            }
        }
    }
}

extension Engine {
    var feedCounts: [(state: FeedState, count: Int)] {
        FeedState.allCases.map { state in (state, feeds.count { $0.state == state }) }
    }
}
