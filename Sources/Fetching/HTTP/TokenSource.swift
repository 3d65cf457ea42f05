import Config
import Documents
import Feeds
import HTTP
import Platform
import Polling

/// OAuth2 access tokens for one client, shared by the feeds that use it.
final class TokenSource {
    typealias Completion = (Result<Secret, PollError>) -> Void

    /// A token is renewed once this much of its life has passed, so that none expires on the way.
    private static let usefulLife = 0.8

    private let client: OAuthClient
    private let dispatcher: Dispatcher
    private let scheduler: any Scheduler
    private var token: (value: Secret, renewAt: Instant?)?
    private var waiters: [Completion] = []

    init(client: OAuthClient, dispatcher: Dispatcher, scheduler: any Scheduler) {
        self.client = client
        self.dispatcher = dispatcher
        self.scheduler = scheduler
    }

    func forget(_ rejected: Secret) {
        if token?.value == rejected { token = nil }
    }

    func token(for template: RequestTemplate, completion: @escaping Completion) {
        if let renewAt = token?.renewAt, renewAt <= scheduler.now { token = nil }
        if let token { return completion(.success(token.value)) }
        guard let url = WebAddress(client.tokenURL.reveal()) else {
            return completion(.failure(PollError(.network, "token_url is not an http or https address")))
        }
        waiters.append(completion)
        guard waiters.count == 1 else { return }
        var request = template.sideRequest(to: url)
        client.askForToken(in: &request)
        var secrets = SecretGuard(url: url, isReference: client.tokenURL.isReference)
        client.addSecrets(to: &secrets)
        var terms = Dispatcher.Terms(secrets: secrets)
        terms.hasSecretReply = true
        dispatcher.send(request, on: terms) { [self, secrets] result in
            let outcome = result.mapError(\.pollError).flatMap { accept($0.response) }.mapError {
                secrets.mask(PollError($0.kind, "cannot get an access token: \($0.message)", status: $0.status))
            }
            let waiting = waiters
            waiters = []
            for waiter in waiting { waiter(outcome) }
        }
    }

    private func accept(_ response: HTTPResponse) -> Result<Secret, PollError> {
        let reply = try? JSON(parsing: response.body)
        guard response.isSuccess, let value = reply?["access_token"]?.string else {
            let cause = (reply?["error_description"] ?? reply?["error"])?.string.map { ": \($0.prefix(200))" } ?? ""
            return .failure(
                response.isSuccess
                    ? PollError(.provider, "the reply has no access_token\(cause)")
                    : PollError(.http, "HTTP \(response.status)\(cause)", status: response.status))
        }
        let seconds = reply?["expires_in"].flatMap { Int32($0.plainText.prefix { $0 != "." }) }
        token = (Secret(value), seconds.map { scheduler.now + .seconds($0) * Self.usefulLife })
        return .success(Secret(value))
    }
}

extension OAuthClient {
    /// RFC 6749 has both parts form-encoded first.
    var basicCredential: Secret {
        .basic(user: clientID.reveal().percentEncoded, password: clientSecret.reveal().percentEncoded)
    }
}
