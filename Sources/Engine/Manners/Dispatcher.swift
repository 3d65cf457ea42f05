import Config
import Documents
import Feeds
import HTTP
import Platform
import Polling
import Store
import Timekeeping

/// Why a request may not be made now.
package struct Refusal: Error, CustomStringConvertible {
    package enum Cause {
        case hold(host: String)
        case budget(String)
    }

    package let cause: Cause
    package let until: Timestamp

    package var description: String {
        switch cause {
        case .hold(let host): "\(host) asked not to be called before \(until.wholeSeconds)"
        case .budget(let name): "the budget \(name) is spent until \(until.wholeSeconds)"
        }
    }
}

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
    struct Terms {
        var budget: String?
        /// Stored with the spending, so that a restart cannot bring the feed's next call forward.
        var feed: String?
        var isLongPoll = false
        var secrets = SecretGuard()
        var onSend: (() -> Void)?
    }

    typealias Completion = (Result<(url: WebAddress, response: HTTPResponse), FetchError>) -> Void

    package private(set) var budgets: [String: Budget] = [:]
    package private(set) var userAgent = ""
    let backlog: Backlog
    private var hosts: [String: Host] = [:]
    private var sweepThreshold = 1000
    private var hostSettings: [String: HostSettings] = [:]
    private let world: Surroundings
    private let note: (NoteKind, String) -> JSON?
    private let submit: (Commit, (() -> Void)?) -> Void

    init(
        world: Surroundings, note: @escaping (NoteKind, String) -> JSON?,
        submit: @escaping (Commit, (() -> Void)?) -> Void
    ) {
        self.world = world
        self.note = note
        self.submit = submit
        backlog = Backlog(scheduler: world.scheduler)
    }

    /// Returns whether any budget is now different, or shared among a different number of feeds.
    @discardableResult
    func apply(_ configuration: Configuration) -> Bool {
        userAgent = "pollerd/\(pollerdVersion)" + (configuration.daemon.contact.map { " (\($0))" } ?? "")
        hostSettings = configuration.hosts
        for (name, host) in hosts { host.settings = hostSettings[name] ?? HostSettings() }
        let feedCounts = Dictionary(configuration.feeds.compactMap(\.budget).map { ($0, 1) }, uniquingKeysWith: +)
        let earlier = budgets
        budgets = [:]
        for (name, settings) in configuration.budgets {
            var budget = Budget(settings: settings, note: earlier[name]?.note ?? note(.budget, name))
            budget.feedCount = feedCounts[name] ?? 1
            budgets[name] = budget
        }
        return budgets.contains { $1.settings != earlier[$0]?.settings || $1.feedCount != earlier[$0]?.feedCount }
    }

    func host(named name: String) -> Host {
        if let host = hosts[name] { return host }
        if hosts.count >= sweepThreshold { forgetUnusedHosts() }
        let host = Host(
            name: name, settings: hostSettings[name] ?? HostSettings(), note: note(.host, name), world: world
        ) {
            [submit] in submit($0, nil)
        }
        hosts[name] = host
        return host
    }

    /// Redirects can name new hosts without end. What matters of one is in the store.
    private func forgetUnusedHosts() {
        for name in Array(hosts.keys) {
            guard var host = hosts.removeValue(forKey: name) else { continue }
            if !isKnownUniquelyReferenced(&host) || host.heldUntil != nil || hostSettings[name] != nil {
                hosts[name] = host
            }
        }
        sweepThreshold = 2 * hosts.count + 1000
    }

    package var holds: [(host: String, until: Timestamp)] {
        hosts.values.compactMap { host in host.heldUntil.map { (host.name, world.timestamp(of: $0)) } }.sorted {
            $0.0 < $1.0
        }
    }

    func clockDidStep() {
        for host in hosts.values { host.store() }
    }

    func refusal(host: Host, budget name: String?) -> Refusal? {
        if let end = host.heldUntil { return Refusal(cause: .hold(host: host.name), until: world.timestamp(of: end)) }
        guard let name, let budget = budgets[name], budget.callsLeft(at: world.now) == 0 else { return nil }
        return Refusal(cause: .budget(name), until: budget.refill(after: world.now))
    }

    /// A refusal may come before this returns. `transfer` cancels whichever step is under way.
    func send(
        _ request: HTTPRequest, on terms: Terms, as transfer: Transfer, redirects: Int = 0,
        completion: @escaping Completion
    ) {
        let host = host(named: request.url.host)
        if let refusal = refusal(host: host, budget: terms.budget) { return completion(.failure(.refused(refusal))) }
        spend(on: terms, as: transfer) { [self] in
            exchange(request, with: host, on: terms, as: transfer) { [self] result in
                do throws(FetchError) {
                    let response = try result.get()
                    guard let next = try redirect(request, by: response, after: redirects, on: terms) else {
                        return completion(.success((request.url, response)))
                    }
                    var terms = terms
                    if next.url.host != host.name { terms.budget = nil }
                    send(next, on: terms, as: transfer, redirects: redirects + 1, completion: completion)
                } catch {
                    completion(.failure(error))
                }
            }
        }
    }

    /// The call is on disk before it is made, so that no crash loop can outspend a budget.
    private func spend(on terms: Terms, as transfer: Transfer, then proceed: @escaping () -> Void) {
        guard let name = terms.budget, budgets[name] != nil else { return proceed() }
        let now = world.now
        budgets[name]?.spend(at: now)
        var commit = Commit([.note(.budget, name: name, value: budgets[name]?.note.bytes)], needsFlush: true)
        if let feed = terms.feed { commit.writes.append(.note(.call, name: feed, value: now.stored.bytes)) }
        var isCancelled = false
        transfer.abort = { isCancelled = true }
        submit(commit) { if !isCancelled { proceed() } }
    }

    private func exchange(
        _ request: HTTPRequest, with host: Host, on terms: Terms, as transfer: Transfer,
        completion: @escaping (Result<HTTPResponse, FetchError>) -> Void
    ) {
        var request = request
        request.followsRedirects = false
        if request.headers["User-Agent"] == nil { request.headers.add("User-Agent", userAgent) }
        let turn = Host.Turn(needsConnection: !terms.isLongPoll)
        transfer.abort = { host.leave(turn) }
        host.enqueue(turn) { [self, request] isAllowed in
            guard isAllowed else {
                let until = host.heldUntil.map(world.timestamp) ?? world.now
                return completion(.failure(.refused(Refusal(cause: .hold(host: host.name), until: until))))
            }
            terms.onSend?()
            let sent = world.transport.send(request) { [self] result in
                transfer.abort = nil
                if case .success(let response) = result, response.mayAskToWait,
                    let wait = response.headers.retryAfter(at: world.now)
                {
                    host.hold(for: wait)
                }
                backlog.whenThereIsRoom { host.leave(turn) }
                completion(result.mapError(FetchError.failed))
            }
            transfer.abort = {
                sent.cancel()
                host.leave(turn)
            }
        }
    }

    private func redirect(_ request: HTTPRequest, by response: HTTPResponse, after count: Int, on terms: Terms)
        throws(FetchError) -> HTTPRequest?
    {
        do {
            var next = try request.redirected(by: response, after: count)
            if let url = next?.url { next?.url = try terms.secrets.vet(url) }
            return next
        } catch {
            throw .failed(error)
        }
    }
}
