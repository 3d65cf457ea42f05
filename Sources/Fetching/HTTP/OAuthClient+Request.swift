import Config
import HTTP
import Platform

extension OAuthClient {
    /// All in the request for a token that must stay out of messages.
    func addSecrets(to secrets: inout SecretGuard) {
        for secret in [clientSecret, basicCredential] { secrets.add(credential: secret) }
        secrets.add(clientID, named: "client_id")
        for member in params { secrets.add(member.value, named: member.name) }
    }

    /// Makes `request` one for a token.
    func askForToken(in request: inout HTTPRequest) {
        var form: [(name: String, value: String)] = []
        if !params.contains(where: { $0.name == "grant_type" }) { form.append(("grant_type", "client_credentials")) }
        if !scopes.isEmpty { form.append(("scope", scopes.joined(separator: " "))) }
        form += params.map { ($0.name, $0.value.reveal()) }
        switch credentialsPlace {
        case .header: request.headers.add("Authorization", "Basic \(basicCredential.reveal())")
        case .body: form += [("client_id", clientID.reveal()), ("client_secret", clientSecret.reveal())]
        }
        let pairs = form.map { "\($0.name.percentEncoded)=\($0.value.percentEncoded)" }
        request.method = "POST"
        request.body = Array(pairs.joined(separator: "&").utf8)
        request.headers.add("Accept", "application/json")
    }
}
