import HTTP

/// Makes what may be shown of a request or a reply.
extension Trace {
    private static let charactersShown = 1000
    /// More is masked than is shown, so that a secret which the cut would split is still known.
    private static let bytesMasked = 16 << 10

    init(_ request: HTTPRequest, secrets: SecretGuard) {
        self = .request(
            method: request.method, url: secrets.mask(address: request.url),
            headers: Self.masked(request.headers, from: request.url, secrets: secrets), bodyBytes: request.body?.count)
    }

    init(_ result: Result<HTTPResponse, HTTPFailure>, from url: WebAddress, secrets: SecretGuard, isSecret: Bool) {
        switch result {
        case .failure(let failure):
            self = .failure(secrets.maskEvenShort(failure.message))
        case .success(let response):
            let start = response.body.prefix(Self.bytesMasked)
            let isShown = !isSecret && !start.contains(0)
            let text = isShown ? secrets.maskEvenShort(String(decoding: start, as: UTF8.self)) : nil
            self = .reply(
                status: response.status, headers: Self.masked(response.headers, from: url, secrets: secrets),
                bodyBytes: response.body.count, bodyStart: text.map(Self.start), timings: response.timings)
        }
    }

    private static func start(of text: String) -> String {
        let head = text.unicodeScalars.prefix(charactersShown)
        return head.endIndex == text.endIndex ? text : String(head) + "…"
    }

    private static func masked(_ headers: HTTPHeaders, from url: WebAddress, secrets: SecretGuard) -> [Header] {
        headers.fields.map { name, value in
            switch name.lowercased() {
            case "location":
                return (name, url.resolving(value).map(secrets.mask(address:)) ?? secrets.maskEvenShort(value))
            case "set-cookie", "cookie":
                let cookie = value.contains("=") ? value.prefix { $0 != "=" } + "=" : ""
                return (name, secrets.maskEvenShort(String(cookie)) + "***")
            case "authorization", "proxy-authorization":
                let scheme = ["Basic ", "Bearer "].first(where: value.hasPrefix) ?? ""
                return (name, scheme + "***")
            case "www-authenticate", "proxy-authenticate":
                return (name, secrets.maskEvenShort(value))
            default:
                return (name, SecretGuard.namesCredential(name) ? "***" : secrets.maskEvenShort(value))
            }
        }
    }
}

extension SecretGuard {
    /// With no user, and no value of a parameter whose name suggests a secret, as that of a signed link does.
    func mask(address url: WebAddress) -> String {
        let query = url.query.map { name, value in "\(name)=\(Self.namesCredential(name) ? "***" : value)" }
        let rest = url.path + (query.isEmpty ? "" : "?" + query.joined(separator: "&"))
        return mask(url.origin) + maskEvenShort(rest)
    }
}
