import Config
import Documents
import Feeds
import HTTP
import Platform

/// Keeps one feed's or sink's secrets out of messages, and away from other origins.
package struct SecretGuard: Sendable {
    /// Shorter values, such as `en` or `metric`, would mask innocent words.
    private static let shortestMasked = 8
    private static let credentialWords = ["key", "token", "secret", "pass", "auth", "appid", "sig"]

    private var origin: String?
    /// Any value that the config could have meant as a secret.
    private var masked: [Secret] = []
    /// Those known to be one. The rest, such as search terms, may follow a redirect.
    private var confined: [Secret] = []
    /// Those that are too short for `mask`, which only a trace hides.
    private var short: [Secret] = []
    /// Of the headers and parameters whose values `check --print` masks, in lower case.
    private(set) var names: [String] = []

    package init() {}

    /// Without what only a trace uses, which would take memory for each feed.
    var untraced: SecretGuard {
        var copy = self
        copy.short = []
        copy.names = []
        return copy
    }

    package init(url: WebAddress, isReference: Bool) {
        origin = url.origin
        for (name, value) in url.query {
            add(Secret(value, isReference: isReference), named: name)
            // A token may be all there is, as in `?TOKEN`.
            if value.isEmpty { add(masked: Secret(name)) }
        }
        if let userInfo = url.userInfo {
            for part in Secret.login(inUserInfo: userInfo) { add(credential: part) }
        }
        guard isReference else { return }
        for segment in url.path.split(separator: "/") {
            // A token is told from a word such as "getUpdates" by its digits.
            let secret = Secret(String(segment).percentDecoded)
            if segment.contains(where: \.isNumber) { add(credential: secret) } else { masked.append(secret) }
        }
    }

    package mutating func add(credential: Secret) {
        add(masked: credential)
        confined.append(credential)
    }

    /// Takes a header's or parameter's value, and each of its words, as in `Bearer TOKEN`.
    package mutating func add(_ value: Secret, named name: String) {
        if !value.isTemplate { names.append(name.lowercased()) }
        let isCredential = value.isReference || Self.namesCredential(name)
        guard isCredential else { return add(masked: value) }
        add(credential: value)
        let words = value.reveal().split(separator: " ")
        if words.count > 1, let last = words.last { add(credential: Secret(String(last))) }
    }

    static func namesCredential(_ name: String) -> Bool { credentialWords.contains { name.lowercased().includes($0) } }

    mutating func add(body: Secret) { add(masked: body) }

    /// Takes a value to keep out of messages, and the values inside it.
    package mutating func add(masked secret: Secret) {
        let text = secret.reveal()
        guard text.utf8.count >= Self.shortestMasked else { return short.append(secret) }
        masked.append(secret)
        masked += InnerValues(of: text, shortest: Self.shortestMasked).found.map { Secret($0) }
    }

    /// Masks each secret, and any long start of one, as a message that was cut short may end with.
    package func mask(_ text: String) -> String {
        let spellings = masked.flatMap { Self.spellings(of: $0.reveal()) }.map { Array($0.utf8) }
        let spellingsByStart = Dictionary(grouping: spellings) { $0.prefix(Self.shortestMasked) }
        var rest = Array(text.utf8)[...]
        var output: [UInt8] = []
        while let byte = rest.first {
            let candidates = spellingsByStart[rest.prefix(Self.shortestMasked)] ?? []
            let length = candidates.map { zip($0, rest).prefix { $0 == $1 }.count }.max() ?? 0
            let isSecret = length >= Self.shortestMasked
            output += isSecret ? Array("***".utf8) : [byte]
            rest.removeFirst(isSecret ? length : 1)
        }
        return String(decoding: output, as: UTF8.self)
    }

    /// The values that `mask` passes over, and those inside the others, of at least `shortest` bytes.
    func shortValues(atLeast shortest: Int) -> Set<String> {
        let whole = (masked + short).map { $0.reveal() }
        let inner = whole.flatMap { InnerValues(of: $0, shortest: shortest).found }
        return Set(whole + inner).filter { (shortest..<Self.shortestMasked).contains($0.utf8.count) }
    }

    /// As it is, and as a URL, a form, JSON and XML would have it.
    static func spellings(of secret: String) -> Set<String> {
        let inForm = secret.split(separator: " ").map { String($0).percentEncoded }.joined(separator: "+")
        let inJSON = String(JSON(secret).description.unicodeScalars.dropFirst().dropLast())
        let entities: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;", "\"": "&quot;"]
        let inXML = secret.unicodeScalars.map { entities[$0] ?? String($0) }.joined()
        return [secret, secret.percentEncoded, inForm, inJSON, inXML]
    }

    package func mask(_ error: PollError) -> PollError {
        error.reworded(mask(error.message).printable)
    }

    /// A URL that a server has pointed to, less any parameter that would carry a secret to another origin.
    func vet(_ url: WebAddress) throws(HTTPFailure) -> WebAddress {
        guard url.origin != origin else { return url }
        let secrets = confined.map { $0.reveal() }
        func holdsSecret(_ text: String) -> Bool {
            secrets.contains { $0.utf8.count >= Self.shortestMasked ? text.includes($0) : !$0.isEmpty && text == $0 }
        }
        let stripped = url.removingQuery { _, value in holdsSecret(value) || holdsSecret(value.percentDecoded) }
        guard !holdsSecret(stripped.text.percentDecoded) else {
            throw HTTPFailure(.limit, "the reply points to another origin by a URL that holds a secret")
        }
        return stripped
    }
}
