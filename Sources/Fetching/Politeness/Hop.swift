import Engine
import HTTP
import Platform
import Timekeeping

protocol HopObserver: AnyObject {
    /// Called as each request leaves. What it adds is for that request alone, and not for its redirects.
    func willSend(_ request: inout HTTPRequest, isRedirect: Bool)
}

/// One request on its way out: it is paid for, waits for its host and then for a descriptor, and is sent.
final class Hop {
    private let host: Host
    private let terms: Dispatcher.Terms
    private let dispatcher: Dispatcher
    private let onRefusal: Dispatcher.Completion
    private let turn: Host.Turn
    private let ticket: DescriptorQueue.Ticket
    /// Has the request, and takes its reply. Nil once the hop has ended or been cancelled.
    private var follower: RedirectFollower?
    /// Given back unless the request is sent.
    private var payment: Budgets.Payment?
    private var transfer: Cancellation?

    init(
        of follower: RedirectFollower, to host: Host, on terms: Dispatcher.Terms, dispatcher: Dispatcher,
        onRefusal: @escaping Dispatcher.Completion
    ) {
        self.follower = follower
        self.host = host
        self.dispatcher = dispatcher
        self.onRefusal = onRefusal
        self.terms = terms
        turn = Host.Turn(needsConnection: !terms.isLongPoll)
        ticket = DescriptorQueue.Ticket(isLongPoll: terms.isLongPoll)
    }

    func start(payingFrom budget: String?) {
        if let refusal = dispatcher.refusal(host: host, budget: budget) { return refuse(refusal) }
        guard let budget else { return queue() }
        dispatcher.budgets.pay(from: budget, for: terms.feed, at: dispatcher.environment.now) { [self] paid in
            payment = paid
            if follower == nil { refund() } else { queue() }
        }
    }

    func cancel() {
        guard follower.take() != nil else { return }
        if let transfer { transfer.cancel() } else { refund() }
        dispatcher.descriptors.leave(ticket)
        host.leave(turn)
    }

    private func queue() {
        host.enqueue(turn) { [self] refusal in
            if let refusal { return refuse(refusal) }
            dispatcher.descriptors.enqueue(ticket, start: send)
        }
    }

    private func send() {
        // A hold may have begun while it waited for a descriptor.
        if let refusal = host.refusal { return refuse(refusal) }
        guard let follower else { return }
        var request = follower.request
        if request.headers["User-Agent"] == nil { request.headers.add("User-Agent", dispatcher.userAgent) }
        terms.observer?.willSend(&request, isRedirect: follower.redirects > 0)
        request.isTimed = dispatcher.tracer != nil
        dispatcher.tracer?.trace(request, secrets: terms.secrets)
        transfer = dispatcher.transport.send(request, into: terms.stream, completion: finish)
    }

    private func finish(_ result: Result<HTTPResponse, HTTPFailure>) {
        switch result {
        case .success(let response):
            let now = dispatcher.environment.now.milliseconds / 1000
            if let wait = response.requestedWait(now: now) { host.hold(for: wait) }
        case .failure(let failure):
            if !failure.wasSent { refund() }
        }
        dispatcher.descriptors.leave(ticket)
        // The next request to this host waits too, while too many replies are waiting for the store.
        dispatcher.environment.backlog.whenThereIsRoom { [host, turn] in host.leave(turn) }
        guard case .success(let response) = result, response.pendingBody != nil else { return handOver(result) }
        let loader = BodyLoader(response, environment: dispatcher.environment, completion: handOver)
        transfer = Cancellation(loader.cancel)
        loader.start()
    }

    private func handOver(_ result: Result<HTTPResponse, HTTPFailure>) {
        transfer = nil
        if let tracer = dispatcher.tracer, let url = follower?.request.url {
            tracer.trace(result, from: url, on: terms)
        }
        follower.take()?.take(result)
    }

    private func refuse(_ refusal: Refusal) {
        cancel()
        onRefusal(.failure(.refused(refusal)))
    }

    private func refund() {
        if let payment = payment.take() { dispatcher.budgets.refund(payment) }
    }
}
