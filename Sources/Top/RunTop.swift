import Client
import Display
import Glibc
import Platform
import Polling

/// Shows the live view until the user quits or a signal ends it, and leaves the terminal as it was.
package func runTop(on client: DaemonClient, usesColour: Bool) throws {
    let reactor = try Reactor()
    let loop = EventLoop(reactor: reactor)
    // A refresh holds its thread for as long as the poll takes, so there may be many at once.
    let model = TopModel(
        source: client, scheduler: loop, worker: ThreadWorker("request", threads: 64, reactor: reactor))
    var subscriptions: [AnyCancellable] = []

    // Caught before ncurses starts, which would otherwise put in handlers that exit at once.
    SignalPublisher(SIGINT, SIGTERM, SIGHUP, SIGQUIT).sink { _ in reactor.stop() }.store(in: &subscriptions)

    let screen = try Screen(usesColour: usesColour)
    defer { screen.close() }
    func fit() {
        let size = screen.fit()
        model.resize(columns: size.columns, rows: size.rows)
    }
    SignalPublisher(SIGWINCH, SIGCONT).receive(on: loop).sink { _ in fit() }.store(in: &subscriptions)
    fit()

    model.states
        .sink(receiveCompletion: { _ in reactor.stop() }, receiveValue: { screen.draw(Frame($0, clock: LocalTime())) })
        .store(in: &subscriptions)
    reactor.watch(STDIN_FILENO, for: .readable) { _ in
        guard isatty(STDIN_FILENO) == 1 else { return reactor.stop() }  // the terminal has gone
        screen.readKeys().forEach(model.press)
    }
    withExtendedLifetime((model, subscriptions)) { reactor.run() }
}
