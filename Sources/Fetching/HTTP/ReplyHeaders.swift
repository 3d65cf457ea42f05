import Documents
import Feeds
import HTTP
import Timekeeping

/// What a reply's headers say about when to ask again, and how to read on.
extension HTTPHeaders {
    package func retryAfter(at now: Timestamp) -> Duration? { retryAfter(now: now.milliseconds / 1000) }

    /// How long the reply stays fresh: `max-age` less `Age`, else until `Expires`.
    func freshness(at now: Timestamp) -> Duration? {
        let directives = self["Cache-Control"]?.lowercased().split(separator: ",").map { String($0).trimmed } ?? []
        if directives.contains("no-cache") || directives.contains("no-store") { return nil }
        guard let maxAge = directives.first(where: { $0.hasPrefix("max-age=") }) else {
            return self["Expires"].flatMap { time(until: $0, now: now.milliseconds / 1000) }
        }
        guard let lifetime = Self.seconds(maxAge.dropFirst("max-age=".count).filter { $0 != "\"" }) else { return nil }
        let age = self["Age"].flatMap(Self.seconds) ?? .zero
        return lifetime - age
    }

    var charset: String? {
        guard let type = self["Content-Type"], type.utf8.contains(UInt8(ascii: ";")) else { return nil }
        return Self.parameter("charset", in: type[...])
    }

    /// The target of `Link: <…>; rel="next"`.
    var nextLink: String? {
        for link in self["Link"]?.split(separator: "<") ?? [] {
            guard let end = link.firstIndex(of: ">"), let relations = Self.parameter("rel", in: link[end...]) else {
                continue
            }
            if relations.lowercased().split(separator: " ").contains("next") { return String(link[..<end]) }
        }
        return nil
    }

    private static func parameter(_ name: String, in field: Substring) -> String? {
        for part in field.split(whereSeparator: { $0 == ";" || $0 == "," }).dropFirst() {
            let sides = part.split(separator: "=", maxSplits: 1).map { String($0).trimmed }
            if sides.count == 2, sides[0].lowercased() == name { return sides[1].filter { $0 != "\"" && $0 != "'" } }
        }
        return nil
    }
}

extension Reply {
    package init(_ response: HTTPResponse, at time: Timestamp) {
        self.init(status: response.status, body: response.body, charset: response.headers.charset, receivedAt: time)
    }
}
