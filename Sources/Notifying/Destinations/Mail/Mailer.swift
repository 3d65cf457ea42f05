import Config
import Documents
import Engine
import Fetching
import HTTP
import Platform
import Polling

/// Sends each letter as a mail, from a thread of its own, since libcurl's SMTP waits for some answers.
final class Mailer: Outlet {
    let type = "email"
    /// Set while the server refuses some of the recipients.
    private(set) var warning: String?

    private let name: String
    private let target: MailTarget
    private let series: String
    private let context: SinkContext
    private let worker: ThreadWorker
    private var secrets = SecretGuard()

    init(name: String, target: MailTarget, storeID: String, context: SinkContext) {
        self.name = name
        self.target = target
        self.context = context
        series = String(Digest(of: "\(storeID) \(name)").description.prefix(20))
        worker = ThreadWorker("mail", reactor: context.reactor)
        if let password = target.password { secrets.add(masked: password) }
    }

    func send(_ letter: Letter, attempt: Int, done: @escaping (Answer) -> Void) -> (any Cancellable)? {
        let isCancelled = Monitor(false)
        worker.run { [transfer = transfer(of: letter)] in
            let outcome = transfer.perform(isCancelled: isCancelled)
            // One address that has gone must not cost the others their mail.
            guard outcome.isRefusedForGood, !outcome.refusals.isEmpty, transfer.recipients.count > 1 else {
                return outcome
            }
            var lenient = transfer
            lenient.passesOverRefused = true
            return lenient.perform(isCancelled: isCancelled)
        } then: { [self] outcome in
            if !isCancelled.withLock({ $0 }) { done(answer(for: outcome)) }
        }
        return Cancellation { isCancelled.withLock { $0 = true } }
    }

    func preview(of letter: Letter) -> String { text(of: letter).preview }

    private func text(of letter: Letter) -> MailText {
        MailText(letter: letter, from: target.from, to: target.to, series: series)
    }

    private func transfer(of letter: Letter) -> MailTransfer {
        var transfer = MailTransfer(
            server: target.server, encryption: target.requiresTLS ? .required(ca: target.ca) : .optional,
            sender: target.from.address, recipients: target.to.map(\.address),
            message: text(of: letter).bytes)
        transfer.login = target.user.map { ($0, target.password?.reveal() ?? "") }
        transfer.timeout = SinkContext.deliveryTimeout
        return transfer
    }

    private func answer(for outcome: MailTransfer.Outcome) -> Answer {
        let reply = outcome.reply.map { "SMTP " + secrets.mask($0).printable }
        guard let failure = outcome.failure else {
            note(refusals: outcome.refusals)
            return Answer(delivery: .taken) { [warning] in
                [reply, warning].compactMap(\.self).joined(separator: "; it ")
            }
        }
        let cause = reply ?? secrets.mask(failure).printable
        return Answer(delivery: outcome.isRefusedForGood ? .rejected(cause) : .failed(cause))
    }

    private func note(refusals: [String]) {
        let trouble = refusals.first.map { "does not reach every recipient: SMTP " + secrets.mask($0).printable }
        if let trouble, trouble != warning { context.environment.report(.warning, "sink \(name) \(trouble)") }
        warning = trouble
    }
}

extension MailTransfer.Outcome {
    /// A 5xx to a recipient or to the message. What a better config would mend, such as a login, is tried again.
    fileprivate var isRefusedForGood: Bool {
        guard failure != nil, isAboutMessage, let reply else { return false }
        return reply.hasPrefix("5") && !reply.hasPrefix("530")
    }
}
