import Config
import Engine
import Feeds
import HTTP
import Platform
import Polling
import Timekeeping

/// Why a request got no reply.
package enum FetchError: Error {
    case refused(Refusal)
    case failed(HTTPFailure)

    package var pollError: PollError {
        switch self {
        case .refused(let refusal): PollError(.limit, refusal.description)
        case .failed(let failure):
            switch failure.kind {
            case .network: PollError(.network, failure.message)
            case .timeout: PollError(.timeout, failure.message)
            case .tls: PollError(.tls, failure.message)
            case .limit: PollError(.limit, failure.message)
            }
        }
    }
}

/// The one way out to servers. Every request, and every hop of a redirect, keeps to its budget and its host's rules.
package final class Dispatcher {
    package struct Terms {
        /// Pays for each hop that goes to the request's own host.
        let budget: String?
        package let secrets: SecretGuard
        /// The feed that the request is for.
        var feed: String?
        var isLongPoll = false
        /// Called as each hop leaves. What it adds to the request is for that hop alone.
        var willSend: ((inout HTTPRequest) -> Void)?

        package init(budget: String? = nil, secrets: SecretGuard = SecretGuard()) {
            self.budget = budget
            self.secrets = secrets
        }
    }

    package typealias Completion = (Result<HTTPExchange, FetchError>) -> Void
    private typealias HopCompletion = (Result<HTTPResponse, HTTPFailure>) -> Void

    package let budgets: Budgets
    package private(set) var userAgent = ""
    private var hosts: [String: Host] = [:]
    private var sweepThreshold = 1000
    private var hostSettings: [String: HostSettings] = [:]
    private let transport: any HTTPTransport
    private let notes: SourceNotes
    private let environment: Environment

    init(transport: any HTTPTransport, notes: SourceNotes, environment: Environment) {
        self.transport = transport
        self.notes = notes
        self.environment = environment
        budgets = Budgets(notes: notes)
    }

    func apply(_ configuration: Configuration) {
        userAgent = "pollerd/\(pollerdVersion)" + (configuration.daemon.contact.map { " (\($0))" } ?? "")
        hostSettings = configuration.hosts
        for (name, host) in hosts { host.settings = hostSettings[name] ?? HostSettings() }
    }

    // MARK: Hosts

    func host(named name: String) -> Host {
        if let host = hosts[name] { return host }
        if hosts.count >= sweepThreshold { forgetUnusedHosts() }
        let host = Host(
            name: name, settings: hostSettings[name] ?? HostSettings(), notes: notes, environment: environment)
        hosts[name] = host
        return host
    }

    /// The hosts that are on hold, by name.
    package var holds: [(host: String, until: Timestamp)] {
        let held = hosts.values.compactMap { host in
            host.heldUntil.map { (host: host.name, until: environment.timestamp(of: $0)) }
        }
        return held.sorted { $0.host < $1.host }
    }

    /// Waits are stored by the wall clock, so they are stored again when that has been set.
    package func clockDidStep() {
        for host in hosts.values { host.store() }
    }

    /// Redirects can name new hosts without end. What matters of one is in its note.
    private func forgetUnusedHosts() {
        for name in Array(hosts.keys) {
            guard var host = hosts.removeValue(forKey: name) else { continue }
            let isInUse = !isKnownUniquelyReferenced(&host)
            if isInUse || host.heldUntil != nil || hostSettings[name] != nil { hosts[name] = host }
        }
        sweepThreshold = 2 * hosts.count + 1000
    }

    // MARK: Sending

    func refusal(host: Host, budget: String?) -> Refusal? {
        host.refusal ?? budget.flatMap { budgets.refusal(by: $0, at: environment.now) }
    }

    /// A refusal may come before this returns. `cancellation` calls off whichever step is under way.
    package func send(
        _ request: HTTPRequest, on terms: Terms, cancellation: Cancellation = Cancellation(),
        completion: @escaping Completion
    ) {
        let ownHost = request.url.host
        let refuse = { (refusal: Refusal) in completion(.failure(.refused(refusal))) }
        let follower = RedirectFollower(vet: terms.secrets.vet) { [self] hop, hopEnded in
            let host = host(named: hop.url.host)
            let budget = host.name == ownHost ? terms.budget : nil
            if let refusal = refusal(host: host, budget: budget) { return refuse(refusal) }
            spend(from: budget, for: terms.feed, cancellation: cancellation) { [self] in
                let turn = Host.Turn(needsConnection: !terms.isLongPoll)
                cancellation.action = { host.leave(turn) }
                host.enqueue(turn) { [self] refusal in
                    if let refusal { return refuse(refusal) }
                    transmit(hop, to: host, in: turn, on: terms, cancellation: cancellation, completion: hopEnded)
                }
            }
        }
        follower.send(request) { completion($0.mapError(FetchError.failed)) }
    }

    private func spend(
        from budget: String?, for feed: String?, cancellation: Cancellation, then proceed: @escaping () -> Void
    ) {
        guard let budget else { return proceed() }
        var isCancelled = false
        cancellation.action = { isCancelled = true }
        budgets.spend(from: budget, for: feed, at: environment.now) {
            if !isCancelled { proceed() }
        }
    }

    private func transmit(
        _ hop: HTTPRequest, to host: Host, in turn: Host.Turn, on terms: Terms, cancellation: Cancellation,
        completion: @escaping HopCompletion
    ) {
        var request = hop
        if request.headers["User-Agent"] == nil { request.headers.add("User-Agent", userAgent) }
        terms.willSend?(&request)
        let transfer = transport.send(request) { [self] result in
            cancellation.action = nil
            if case .success(let response) = result, response.mayAskToWait,
                let wait = response.headers.retryAfter(at: environment.now)
            {
                host.hold(for: wait)
            }
            // The next request to this host waits too, while too many replies are waiting for the store.
            environment.backlog.whenThereIsRoom { host.leave(turn) }
            completion(result)
        }
        cancellation.action = {
            transfer.cancel()
            host.leave(turn)
        }
    }
}
