package enum Auth: Equatable, Sendable {
    case basic(user: String, password: Secret)
    case bearer(Secret)
    indirect case oauth(OAuthClient)
}

/// OAuth2 client credentials.
package struct OAuthClient: Hashable, Sendable {
    /// Where the request for a token has the client's id and secret.
    package enum CredentialsPlace: String, CaseIterable, Sendable {
        case header
        case body
    }

    package var tokenURL = Secret("")
    package var clientID = Secret("")
    package var clientSecret = Secret("")
    package var scopes: [String] = []
    package var params: [NamedSecret] = []
    package var credentialsPlace = CredentialsPlace.header
}

extension OAuthClient: KeyedTable {
    static let defaults = OAuthClient()
    static let keys = declare([
        Key("token_url", \.tokenURL, .secretURL, required: true, default: "", help: "Where OAuth2 tokens come from"),
        Key("client_id", \.clientID, .secretLine, required: true, default: "", help: "The OAuth2 client"),
        Key("client_secret", \.clientSecret, .secretLine, required: true, default: "", help: "That client's password"),
        Key("scopes", \.scopes, .list(of: .line), help: "The OAuth2 scopes to ask for, if any"),
        Key(
            "params", \.params, .query,
            help: "A table of more parameters for the token's request, such as `audience` or another `grant_type`"),
        Key(
            "credentials_in", \.credentialsPlace, .word,
            help: "`\"body\"` sends the client's id and secret in that request's form, not by basic authentication"),
    ])

    mutating func finish(reading table: Table) {
        scopes = scopes.flatMap { $0.split(separator: " ").map(String.init) }
        let ownKeys = ["client_id": "client_id", "client_secret": "client_secret", "scope": "scopes"]
        for member in params {
            guard let key = ownKeys[member.name], table.has(key) else { continue }
            let advice = key == "scopes" ? "" : "; credentials_in = \"body\" puts it in the form"
            table.refuse("params", because: "\(member.name) is given already, by the key \(key)\(advice)")
        }
    }
}

private struct Login: KeyedTable {
    var user = ""
    var password = Secret("")

    static let defaults = Login()
    static let keys = declare([
        Key("user", \.user, .text { $0.basicUser() }, required: true, default: "", help: "For basic authentication")
            .printed { login in
                // Some services take their key as the user, with no password.
                login.password.reveal().isEmpty ? .masked(Secret(login.user)) : .text(login.user)
            },
        Key("password", \.password, .secret, required: true, default: "", help: "That user's password"),
    ])
}

private struct BearerToken: KeyedTable {
    var token = Secret("")

    static let defaults = BearerToken()
    static let keys = declare([
        Key("bearer", \.token, .secretLine, required: true, default: "", help: "A token, sent as it is")
    ])
}

extension ValueType where Value == Auth {
    /// A table with the keys of one of three forms.
    static var auth: Self {
        Self(
            read: { $0.auth() },
            write: { auth in
                switch auth {
                case .basic(let user, let password): .table(Login(user: user, password: password).written)
                case .bearer(let token): .table(BearerToken(token: token).written)
                case .oauth(let client): .table(client.written)
                }
            },
            innerKeys: Login.keys.reference + BearerToken.keys.reference + OAuthClient.keys.reference)
    }
}

extension Setting {
    fileprivate func auth() -> Auth? {
        guard let table = table(keys: Login.keys.names + BearerToken.keys.names + OAuthClient.keys.names) else {
            return nil
        }
        let isBasic = Login.keys.names.contains(where: table.mentions)
        let isBearer = BearerToken.keys.names.contains(where: table.mentions)
        let isOAuth = OAuthClient.keys.names.contains(where: table.mentions)
        switch (isBasic, isBearer, isOAuth) {
        case (true, false, false): return Login.read(from: table).map { .basic(user: $0.user, password: $0.password) }
        case (false, true, false): return BearerToken.read(from: table).map { .bearer($0.token) }
        case (false, false, true): return OAuthClient.read(from: table).map { .oauth($0) }
        default:
            return refused("give one of { user, password }, { bearer } and { token_url, client_id, client_secret }")
        }
    }

    fileprivate func basicUser() -> String? {
        guard let user = verbatim() else { return nil }
        if user.contains(":") { refuse("basic authentication allows no colon in it") }
        return user
    }
}
