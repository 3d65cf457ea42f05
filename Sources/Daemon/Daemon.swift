import API
import CLinux
import Config
import Documents
import Engine
import Fetching
import Glibc
import HTTP
import Notifying
import Platform
import Polling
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
package final class Daemon: Supervisor {
    /// How long a stalled disk or journal may delay the exit. What they have not taken follows the next start.
    private static let shutdownLimit = Duration.seconds(3)

    package private(set) var configuration: Configuration

    private let engine: Engine
    private let fetcher: Fetcher
    private let transport: RenewingClient
    private let notes: SourceNotes
    private let sinkContext: SinkContext
    /// Nil unless the store is shared.
    private let contender: Contender?
    /// Nil on a standby.
    private var sinks: Sinks?
    private var routes: Routes?
    private let configPath: String
    private let stateFolder: String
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
        linux_return_large_blocks()
        self.reactor = reactor
        configPath = options.configPath
        configuration = try Configuration.load(path: configPath, secrets: .required)
        configLoader = ThreadWorker("config", reactor: reactor)
        log = Log(mode: options.log, reactor: reactor)
        stateFolder = options.stateDir ?? configuration.daemon.stateDir ?? Locations.daemonState
        let sharedURL = configuration.daemon.store
        let environment = Environment.live(on: reactor, isStoreRemote: sharedURL != nil, report: log.report)
        let store: AsyncStore
        if let sharedURL {
            // Large downloads still go there.
            try File.makeFolder(stateFolder, mode: 0o700)
            let contender = try Contender(
                url: sharedURL, configuration: configuration, environment: environment, reactor: reactor)
            self.contender = contender
            store = contender.store
        } else {
            contender = nil
            let database = try SQLiteStore.open(folder: stateFolder)
            store = try AsyncStore(database, limits: configuration.storeLimits, environment: environment)
        }
        listener = try Listener(path: options.socket ?? configuration.daemon.socket ?? Locations.daemonSocket)

        let spool = Spool(folder: stateFolder, memory: Backlog.spoolMemory)
        let downloads = DownloadArea(spool: spool, worker: ThreadWorker("unpack", reactor: reactor))
        transport = RenewingClient(reactor: reactor, area: downloads)
        notes = try SourceNotes(store: store)
        fetcher = Fetcher(transport: transport, notes: notes, environment: environment, spool: spool, reactor: reactor)
        engine = try Engine(configuration, store: store, sources: fetcher, environment: environment)
        sinkContext = SinkContext(
            environment: environment, reactor: reactor, transport: transport,
            userAgent: { [dispatcher = fetcher.dispatcher] in dispatcher.userAgent }, socket: listener.path,
            feeds: EngineDirectory(engine: engine))
        guard contender == nil else { return }
        startSinks(from: try store.readAtStart { reader throws(StoreError) in try Sinks.StoredPlaces(reader: reader) })
    }

    private func startSinks(from places: Sinks.StoredPlaces) {
        sinks = Sinks(log: log, places: places, store: engine.store, context: sinkContext)
        sinks?.apply(configuration.sinks, keepsOthers: contender != nil)
    }

    private func start() throws {
        let routes = Routes(engine: engine, dispatcher: fetcher.dispatcher, supervisor: self)
        self.routes = routes
        try routes.serve(on: listener.descriptor, reactor: reactor)
        if let address = configuration.daemon.metricsListen { try routes.serveMetrics(at: address, reactor: reactor) }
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
        let verb = contender == nil ? "is polling" : "has"
        let feeds = counted(engine.feeds.count, "feed")
        log.report(.info, "version \(pollerdVersion) \(verb) \(feeds); socket \(listener.path)")
        contender?.start(with: self)
        releaseFreeMemory()
        ServiceManager.notify("READY=1\n\(statusLine)")
    }

    package var followers: [FollowerStatus] { sinks?.statuses ?? [] }

    package var standing: Standing? { contender?.standing }

    package func test(
        sink: String, eventID: Int64?, isDryRun: Bool, done: @escaping (Result<SinkTrial, SinkTrial.Refusal>) -> Void
    ) {
        guard let sinks else { return done(.failure(.store("this daemon is a standby"))) }
        sinks.test(sink: sink, eventID: eventID, isDryRun: isDryRun, done: done)
    }

    private var scheduler: any Scheduler { engine.environment.scheduler }

    private var statusLine: String {
        if let standing, !standing.isActive {
            return "STATUS=Standing by"
                + (standing.activeName.map { " for \($0)" } ?? "; no daemon is known to be active")
        }
        let states = engine.feedCounts.filter { $0.count > 0 }.map { "\($0.count) \($0.state.rawValue)" }
        return "STATUS=\(counted(engine.feeds.count, "feed"))"
            + (states.isEmpty ? "" : ": " + states.joined(separator: ", "))
    }

    private func watchMachine() {
        // A flapping link must not undo the back-off again and again.
        let routes = PassthroughSubject<Void, Never>()
        routes.throttle(for: .seconds(10), scheduler: scheduler, latest: true)
            .sink(receiveValue: networkDidAppear).store(in: &subscriptions)
        do {
            try MachineWatch.clock(on: reactor, handler: clockDidJump)
            try MachineWatch.defaultRoute(on: reactor) { routes.send(()) }
        } catch {
            log.report(.warning, error.description)
        }
    }

    private func networkDidAppear() {
        transport.renewConnections()
        engine.networkDidAppear()
    }

    private func clockDidJump(afterSuspend: Bool) {
        if afterSuspend { transport.renewConnections() }
        fetcher.dispatcher.clockDidStep()
        engine.clockDidJump(afterSuspend: afterSuspend)
        sinks?.clockDidJump()
    }

    /// Reading a large config leaves much freed memory behind.
    private func releaseFreeMemory() { malloc_trim(0) }

    // MARK: Reloading

    package func reload(done: @escaping (Result<ReloadReport, any Error>) -> Void) {
        let stopping = StartError("pollerd is stopping")
        guard !isStopping else { return done(.failure(stopping)) }
        ServiceManager.notify("RELOADING=1")
        loadConfiguration { [self] result in
            guard !isStopping else { return done(.failure(stopping)) }
            if case .failure(let error) = result {
                let mistakes = (error as? ConfigErrors)?.mistakes.map(\.description) ?? ["\(error)"]
                for mistake in mistakes { log.report(.error, mistake) }
                log.report(.error, "the config was not reloaded; the old one keeps running")
            }
            ServiceManager.notify("READY=1\n\(statusLine)")
            done(result)
            scheduler.schedule(releaseFreeMemory)
        }
    }

    /// Reads the files off the loop, and moves the feeds and then the sinks to what they say.
    private func loadConfiguration(done: @escaping (Result<ReloadReport, any Error>) -> Void) {
        configLoader.run { [configPath] in
            Result { try Configuration.load(path: configPath, secrets: .required) }
        } then: { [self] loaded in
            switch loaded {
            case .failure(let error):
                done(.failure(error))
            case .success(let new):
                engine.reload(new) { [self] result in
                    done(Result { adopt(new, after: try result.get()) })
                }
            }
        }
    }

    private func adopt(_ new: Configuration, after reload: Engine.Reload) -> ReloadReport {
        sinks?.apply(new.sinks)
        let fixedKeys = keysNeedingRestart(from: configuration.daemon, to: new.daemon)
        let warnings = new.warnings + fixedKeys.map { "daemon.\($0) takes effect at the next restart" }
        configuration = new
        contender?.configurationDidChange()
        for warning in warnings { log.report(.warning, warning) }
        let counts = "\(reload.added) added, \(reload.changed) changed, \(reload.removed) removed"
        log.report(.info, "reloaded \(counted(new.feeds.count, "feed")): \(counts)")
        return ReloadReport(feeds: reload, warnings: warnings)
    }

    private func keysNeedingRestart(from old: DaemonSettings, to new: DaemonSettings) -> [String] {
        var keys: [String] = []
        if old.socket != new.socket { keys.append("socket") }
        if old.stateDir != new.stateDir { keys.append("state_dir") }
        if old.metricsListen != new.metricsListen { keys.append("metrics_listen") }
        if old.store != new.store { keys.append("store") }
        if old.lease != new.lease { keys.append("lease") }
        if old.name != new.name { keys.append("name") }
        return keys
    }

    // MARK: Stopping

    private func stop() {
        guard !isStopping else { return }
        isStopping = true
        ServiceManager.notify("STOPPING=1\nSTATUS=Stopping")
        listener.remove()
        scheduler.schedule(at: scheduler.now + Self.shutdownLimit, reactor.stop)
        contender?.stop()
        guard let sinks else { return log.flush(done: reactor.stop) }
        engine.stop { [self] in
            sinks.stop { [self] in
                engine.store.close { [self] in log.flush(done: reactor.stop) }
            }
        }
    }
}

extension Daemon: Contender.Team {
    func show(_ news: StoreNews) {
        if notes.catchUp(with: news) { readSourceNotes(in: news) }
        engine.show(news)
    }

    func takeOver(_ term: Contender.Term) {
        if term.state.span.newest == 0, File.exists(stateFolder + "/pollerd.db") {
            log.report(
                .warning,
                "the database is empty, and the state in \(stateFolder) is not used. To keep that, stop every daemon, "
                    + "make the database anew, and run `pollerd migrate`")
        }
        notes.replace(with: term.state)
        readSourceNotes(in: term.state)
        engine.takeOver(term.store, state: term.state)
        startSinks(from: term.places)
    }

    func standBy() {
        engine.standBy()
        sinks.take()?.abandon()
        routes?.daemonDidStepDown()
    }

    private func readSourceNotes(in news: StoreNews) {
        let hosts = news.notes[.host] ?? [:]
        fetcher.dispatcher.readNotes(ofHosts: hosts.keys, andBudgetsOf: configuration)
    }

    func standingDidChange() { ServiceManager.notify(statusLine) }
}
