import Config
import Documents
import Feeds
import HTTP
import Timekeeping

/// What a reply's headers say about when to ask again, and how to read on.
extension HTTPHeaders {
    package func retryAfter(at now: Timestamp) -> Duration? { retryAfter(now: now.milliseconds / 1000) }

    /// How long the reply stays fresh: `max-age`, else until `Expires`, less its `Age`.
    func freshness(at now: Timestamp) -> Duration? {
        guard let lifetime = lifetime(at: now) else { return nil }
        let age = self["Age"].flatMap(Self.seconds) ?? .zero
        return lifetime - age
    }

    private func lifetime(at now: Timestamp) -> Duration? {
        let directives = self["Cache-Control"]?.lowercased().split(separator: ",").map { String($0).trimmed } ?? []
        if directives.contains("no-cache") || directives.contains("no-store") { return nil }
        guard let maxAge = directives.first(where: { $0.hasPrefix("max-age=") }) else {
            return self["Expires"].flatMap { time(until: $0, now: now.milliseconds / 1000) }
        }
        return Self.seconds(maxAge.dropFirst("max-age=".count).filter { $0 != "\"" })
    }

    var charset: String? {
        guard let type = self["Content-Type"], type.utf8.contains(UInt8(ascii: ";")) else { return nil }
        return Self.parameter("charset", in: type[...])
    }

    /// The target of `Link: <…>; rel="next"`.
    var nextLink: String? {
        for link in Self.parts(of: (self["Link"] ?? "")[...], between: ",") {
            guard let start = link.firstIndex(of: "<"), let end = link[start...].firstIndex(of: ">") else { continue }
            let relations = Self.parameter("rel", in: link[end...])?.lowercased().split(separator: " ") ?? []
            if relations.contains("next") { return String(link[start..<end].dropFirst()) }
        }
        return nil
    }

    private static func parameter(_ name: String, in field: Substring) -> String? {
        for part in parts(of: field, between: ",;").dropFirst() {
            let sides = part.split(separator: "=", maxSplits: 1).map { String($0).trimmed }
            if sides.count == 2, sides[0].lowercased() == name { return sides[1].filter { $0 != "\"" && $0 != "'" } }
        }
        return nil
    }

    /// Splits a field at each of `separators` that is neither in a quoted string nor between `<` and `>`.
    private static func parts(of field: Substring, between separators: String) -> [Substring] {
        var closing: Character?
        var isEscaped = false
        return field.split { character in
            if isEscaped {
                isEscaped = false
            } else if let awaited = closing {
                isEscaped = character == "\\" && awaited == "\""
                if character == awaited { closing = nil }
            } else if character == "\"" || character == "<" {
                closing = character == "<" ? ">" : "\""
            } else {
                return separators.contains(character)
            }
            return false
        }
    }
}

extension Reply {
    package init(_ response: HTTPResponse, at time: Timestamp) {
        self.init(status: response.status, body: response.body, charset: response.headers.charset, receivedAt: time)
    }

    init(_ exchange: HTTPExchange, of feed: FeedConfig, at time: Timestamp) {
        self.init(exchange.response, at: time)
        // Taking a URL apart costs more than most polls should pay.
        guard feed.recipe.options.ofKind is PageOptions else { return }
        address = ReplyAddress(exchange.url, isSecret: feed.url?.isReference == true)
    }
}
