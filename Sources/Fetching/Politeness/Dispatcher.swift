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
    /// The access token that it needs could not be got.
    case noToken(PollError)

    package var pollError: PollError {
        switch self {
        case .refused(let refusal): PollError(.limit, refusal.description)
        case .noToken(let error): error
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
        /// Whether the body of the reply may not be shown, as when it holds a token.
        var hasSecretReply = false
        /// The feed's own, by which a trace reads the body.
        var charset: String?
        var observer: (any HopObserver)?
        /// Takes the body of a reply that is a stream.
        var stream: BodyStream?

        package init(budget: String? = nil, secrets: SecretGuard = SecretGuard()) {
            self.budget = budget
            self.secrets = secrets
        }
    }

    package typealias Completion = (Result<HTTPExchange, FetchError>) -> Void

    package let budgets: Budgets
    /// Is told of each request as it leaves, and of its outcome.
    package var onTrace: ((Trace) -> Void)? {
        didSet { tracer = onTrace.map(Tracer.init) }
    }
    private(set) var tracer: Tracer?
    package private(set) var userAgent = ""
    private var hosts: [String: Host] = [:]
    private var sweepThreshold = 1000
    private var hostSettings: [String: HostSettings] = [:]
    let descriptors: DescriptorQueue
    let transport: any HTTPTransport
    private let notes: SourceNotes
    let environment: Environment

    init(transport: any HTTPTransport, notes: SourceNotes, environment: Environment) {
        self.transport = transport
        self.notes = notes
        self.environment = environment
        budgets = Budgets(notes: notes)
        descriptors = DescriptorQueue(report: environment.report)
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
        let follower = RedirectFollower(request, vet: terms.secrets.vet) { completion($0.mapError(FetchError.failed)) }
        follower.start { [self] follower in
            let host = host(named: follower.request.url.host)
            let hop = Hop(of: follower, to: host, on: terms, dispatcher: self, onRefusal: completion)
            cancellation.action = hop.cancel
            hop.start(payingFrom: host.name == ownHost ? terms.budget : nil)
        }
    }
}
