import Engine
import Server

/// What changes in the routes on a store that daemons share.
extension Routes {
    /// A request that may be waiting for a write.
    struct Command {
        weak var exchange: Exchange?
    }

    /// Throws if the daemon's role does not let it answer.
    func admit(_ exchange: Exchange) throws(Problem) {
        // These are about the process, and not about what is stored.
        let isAlwaysServed = ["/v1/status", "/metrics", "/v1/reload"].contains(exchange.path)
        guard let standing = supervisor.standing, !isAlwaysServed else { return }
        if engine.store.id.isEmpty, let failure = engine.store.failure { throw Problem(failure) }
        guard exchange.method == "POST" else { return }
        guard standing.isActive else { throw standing.refusal }
        commands.removeAll { $0.exchange == nil }
        commands.append(Command(exchange: exchange))
    }

    /// Answers the requests whose writes will now never end.
    package func daemonDidStepDown() {
        let problem = Problem(503, "This daemon became a standby meanwhile, so that may not have been done.")
        for command in commands { command.exchange?.respond(problem) }
        commands = []
        lookups.abandon()
    }
}
