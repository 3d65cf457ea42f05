import Config
import Documents
import HTTP
import Platform

/// Masks a trace. It hides more than `SecretGuard` does in an error, as a trace quotes all that was sent and received.
struct TraceMask {
    /// A shorter value is masked only under its name, since any text has it somewhere.
    private static let shortestSought = 3
    /// Settings and cookies often have these values, and so does any JSON.
    private static let commonWords: Set = ["true", "false", "null"]
    /// These hold no secret, but often a word of the config, such as `json`.
    private static let plainHeaders = ["content-type", "content-length", "content-encoding", "date"]

    private var secrets: SecretGuard
    /// The spellings of the values that are too short for `secrets` to mask, by their first bytes.
    private let shortSpellings: [ArraySlice<UInt8>: [[UInt8]]]

    /// `seen` are secrets that the config does not have.
    init(_ configured: SecretGuard, and seen: Set<String>) {
        secrets = configured
        for value in seen { secrets.add(masked: Secret(value)) }
        let short = secrets.shortValues(atLeast: Self.shortestSought).subtracting(Self.commonWords)
        let spellings = short.flatMap(SecretGuard.spellings).map { Array($0.utf8) }
        shortSpellings = Dictionary(grouping: spellings) { $0.prefix(Self.shortestSought) }
    }

    // MARK: Masking

    func text(_ text: String) -> String {
        var bytes = maskingShortValues(in: Array(secrets.mask(text).utf8))
        for range in Self.values(in: bytes, named: isSecret).reversed() {
            bytes.replaceSubrange(range, with: "***".utf8)
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// With no user, and no value of a secret parameter.
    func address(_ url: WebAddress) -> String {
        let query = url.query.map { name, value in "\(name)=\(isSecret(name: name) ? "***" : value)" }
        let rest = url.path + (query.isEmpty ? "" : "?" + query.joined(separator: "&"))
        return secrets.mask(url.origin) + text(rest)
    }

    func sent(header name: String, _ value: String) -> String {
        switch name.lowercased() {
        case "cookie": cookie(value)
        case "authorization", "proxy-authorization":
            (["Basic ", "Bearer "].first(where: value.hasPrefix) ?? "") + "***"
        default: isSecret(name: name) ? "***" : text(value)
        }
    }

    func received(header name: String, _ value: String, from url: WebAddress) -> String {
        switch name.lowercased() {
        case "location": url.resolving(value).map(address) ?? text(value)
        case "set-cookie": cookie(value)
        case let name where Self.plainHeaders.contains(name): value
        default: Self.holdsCredential(header: name) ? "***" : text(value)
        }
    }

    private func cookie(_ value: String) -> String {
        let name = value.contains("=") ? value.prefix { $0 != "=" } + "=" : ""
        return text(String(name)) + "***"
    }

    private func isSecret(name: String) -> Bool {
        SecretGuard.namesCredential(name) || secrets.names.contains(name.lowercased())
    }

    private func maskingShortValues(in bytes: [UInt8]) -> [UInt8] {
        var rest = bytes[...]
        var output: [UInt8] = []
        while let byte = rest.first {
            let candidates = shortSpellings[rest.prefix(Self.shortestSought)] ?? []
            let matches = candidates.filter { spelling in
                // Letters alone, such as `art`, are innocent inside a longer word.
                let neighbours = [output.last, rest.dropFirst(spelling.count).first].compactMap(\.self)
                let isPartOfWord = spelling.allSatisfy(\.isLetter) && neighbours.contains(where: \.isLetter)
                return rest.starts(with: spelling) && !isPartOfWord
            }
            let length = matches.map(\.count).max()
            output += length == nil ? [byte] : Array("***".utf8)
            rest.removeFirst(length ?? 1)
        }
        return output
    }

    // MARK: Finding a server's own secrets

    /// Its login, and the values of the parameters whose names suggest a secret, as that of a signed link does.
    static func credentials(in url: WebAddress) -> [String] {
        let login = url.userInfo.map(Secret.login(inUserInfo:)) ?? []
        return login.map { $0.reveal() } + credentials(inText: url.text)
    }

    static func credentials(inHeader name: String, _ value: String, from url: WebAddress) -> [String] {
        switch name.lowercased() {
        case "location":
            return url.resolving(value).map(credentials(in:)) ?? credentials(inText: value)
        case "set-cookie":
            let pair = value.prefix { $0 != ";" }
            let content = pair.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).last ?? ""
            let bare = String(content.filter { $0 != "\"" }).trimmed
            return [bare, bare.percentDecoded]
        default:
            return holdsCredential(header: name) ? [value] : credentials(inText: value)
        }
    }

    private static func credentials(inText text: String) -> [String] {
        let bytes = Array(text.utf8)
        let ranges = values(in: bytes, named: SecretGuard.namesCredential)
        let written = ranges.map { String(decoding: bytes[$0], as: UTF8.self) }
        return written + written.map(\.percentDecoded)
    }

    /// A challenge, or a count of the tokens that are left, only sounds like one.
    private static func holdsCredential(header name: String) -> Bool {
        let isInnocent = ["authenticate", "ratelimit", "rate-limit"].contains(where: name.lowercased().includes)
        return SecretGuard.namesCredential(name) && !isInnocent
    }

    /// Where the value is in each secret `name=value` of any text, such as those of a link in a header or a page.
    private static func values(in bytes: [UInt8], named isSecret: (String) -> Bool) -> [Range<Int>] {
        let pieces = bytes.split { $0 <= UInt8(ascii: " ") || "&\"'<>".utf8.contains($0) }
        return pieces.compactMap { piece in
            for equals in piece.indices.dropLast() where piece[equals] == UInt8(ascii: "=") {
                let start = piece[..<equals].lastIndex { "=?#;,/\\".utf8.contains($0) }.map { $0 + 1 }
                let name = String(decoding: piece[(start ?? piece.startIndex)..<equals], as: UTF8.self)
                if isSecret(name.percentDecoded) { return equals + 1..<piece.endIndex }
            }
            return nil
        }
    }
}
