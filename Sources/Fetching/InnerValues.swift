import Config
import Documents
import FoundationEssentials
import Platform

/// The values inside a secret, any of which a server may quote alone: those of JSON, XML, a form, a list of cookies,
/// or a login. One format may be nested in another.
struct InnerValues {
    /// How many formats deep it looks, as for JSON in a form's field in XML.
    private static let maxNesting = 4

    private let shortest: Int
    private(set) var found: Set<String> = []

    /// Values of fewer than `shortest` bytes are left out.
    init(of text: String, shortest: Int) {
        self.shortest = shortest
        search(text, nesting: 1)
    }

    private mutating func search(_ text: String, nesting: Int) {
        guard nesting <= Self.maxNesting else { return }
        for value in Self.parts(of: text) where value.utf8.count >= shortest {
            if found.insert(value).inserted { search(value, nesting: nesting + 1) }
        }
    }

    private static func parts(of text: String) -> [String] {
        let text = text.trimmed
        switch text.first {
        case "{", "[":
            if let document = try? JSON(parsing: text) { return scalars(in: document) }
        case "<":
            if let root = try? XMLElement(parsing: Array(text.utf8), charset: "utf-8") { return texts(in: root) }
        case "-" where text.hasPrefix("--") && text.contains(where: \.isNewline):
            return multipartValues(in: text)
        default:
            break
        }
        return assignedValues(in: text) + quotedValues(in: text) + logins(in: text)
    }

    private static func scalars(in json: JSON) -> [String] {
        switch json.kind {
        case .object: json.eachMember.flatMap { scalars(in: $0.value) }
        case .array: json.eachElement.flatMap { scalars(in: $0) }
        case .string, .number: [json.plainText]
        case .bool, .null: []
        }
    }

    private static func texts(in element: XMLElement) -> [String] {
        var values = element.attributes.map(\.value)
        for node in element.content {
            switch node {
            case .text(let text): values.append(text.trimmed)
            case .element(let child): values += texts(in: child)
            }
        }
        return values
    }

    /// The lines of a multipart form, other than its boundaries and headers.
    private static func multipartValues(in text: String) -> [String] {
        let lines = text.split(whereSeparator: \.isNewline).map(String.init)
        return lines.filter { !$0.hasPrefix("--") && !$0.lowercased().hasPrefix("content-") }
    }

    /// What follows each `=` in a form, a query or a list of cookies, as it is written and decoded.
    private static func assignedValues(in text: String) -> [String] {
        var values: [String] = []
        for pair in text.split(whereSeparator: { $0 == "&" || $0 == ";" || $0.isNewline }) {
            guard let equals = pair.firstIndex(of: "=") else { continue }
            let written = String(pair[equals...].dropFirst()).trimmed
            let withSpaces = String(written.map { $0 == "+" ? " " : $0 })
            values += [written, written.percentDecoded, withSpaces.percentDecoded]
        }
        return values
    }

    /// What stands between quotes, as in GraphQL's `login(password: "…")`.
    private static func quotedValues(in text: String) -> [String] {
        var values: [String] = []
        for quote: Character in ["\"", "'"] {
            let pieces = text.split(separator: quote, omittingEmptySubsequences: false)
            values += stride(from: 1, to: pieces.count - 1, by: 2).map { String(pieces[$0]) }
        }
        return values
    }

    /// The user and password in `Basic BASE64`, or in a URL such as a proxy's, where they are sent in that form.
    private static func logins(in text: String) -> [String] {
        if text.prefix(6).lowercased() == "basic ", let decoded = Data(base64Encoded: String(text.dropFirst(6))) {
            return String(decoding: decoded, as: UTF8.self).split(separator: ":", maxSplits: 1).map(String.init)
        }
        guard let at = text.lastIndex(of: "@"), let userInfo = text[..<at].split(separator: "/").last,
            text[..<at].contains(":")
        else { return [] }
        return Secret.login(inUserInfo: String(userInfo)).map { $0.reveal() }
    }
}

extension Secret {
    /// The user and the password of a URL's `user:password`, and the Basic credential that is sent for them.
    static func login(inUserInfo userInfo: String) -> [Secret] {
        let writtenUser = userInfo.prefix { $0 != ":" }
        let user = String(writtenUser).percentDecoded
        let password = String(userInfo[writtenUser.endIndex...].dropFirst()).percentDecoded
        return [Secret(user), Secret(password), .basic(user: user, password: password)]
    }
}
