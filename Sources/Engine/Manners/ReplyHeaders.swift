import Documents
import HTTP
import Timekeeping

/// What a reply's headers say about when to ask again, and how to read on.
extension HTTPHeaders {
    /// `Retry-After`, in either form.
    package func retryAfter(at now: Timestamp) -> Duration? {
        self["Retry-After"].flatMap { Self.seconds($0) ?? timeUntil($0, at: now) }
    }

    /// How long the reply stays fresh: `max-age` less `Age`, else until `Expires`.
    func freshness(at now: Timestamp) -> Duration? {
        let directives = self["Cache-Control"]?.lowercased().split(separator: ",").map { String($0).trimmed } ?? []
        if directives.contains("no-cache") || directives.contains("no-store") { return nil }
        guard let maxAge = directives.first(where: { $0.hasPrefix("max-age=") }) else {
            return self["Expires"].flatMap { timeUntil($0, at: now) }
        }
        return Self.seconds(maxAge.dropFirst(8).filter { $0 != "\"" }).map {
            $0 - (self["Age"].flatMap(Self.seconds) ?? .zero)
        }
    }

    var charset: String? {
        self["Content-Type"].flatMap {
            $0.utf8.contains(UInt8(ascii: ";")) ? Self.parameter("charset", in: $0[...]) : nil
        }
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

    /// Measured by the server's own `Date`, since its clock and ours may differ.
    private func timeUntil(_ date: String, at now: Timestamp) -> Duration? {
        Timestamp(lenient: date).map { $0 - (self["Date"].flatMap(Timestamp.init(lenient:)) ?? now) }
    }

    private static func seconds(_ text: String) -> Duration? {
        guard !text.isEmpty, text.utf8.allSatisfy({ (0x30...0x39).contains($0) }) else { return nil }
        return .seconds(Int32(text) ?? .max)
    }

    private static func parameter(_ name: String, in field: Substring) -> String? {
        for part in field.split(whereSeparator: { $0 == ";" || $0 == "," }).dropFirst() {
            let sides = part.split(separator: "=", maxSplits: 1).map { String($0).trimmed }
            if sides.count == 2, sides[0].lowercased() == name { return sides[1].filter { $0 != "\"" && $0 != "'" } }
        }
        return nil
    }
}
