import Documents
import HTTP
import Platform

/// Makes names for new feeds, and keeps them apart from those in use.
struct FeedNames {
    private static let longest = 40
    /// These say nothing of what a URL is about.
    private static let emptyWords: Set = ["www", "api", "feed", "feeds", "rss", "rss2", "atom", "index", "latest"]

    private var taken: Set<String>
    /// Lets many feeds with one title get their numbers without a search from the start.
    private var lastNumbers: [String: Int] = [:]

    init(taken: some Sequence<String>) {
        self.taken = Set(taken)
    }

    func isTaken(_ name: String) -> Bool { taken.contains(name) }

    /// `wish`, or else `wish-2` and so on.
    mutating func take(_ wish: String) -> String {
        var name = wish
        while !taken.insert(name).inserted {
            let number = lastNumbers[wish, default: 1] + 1
            lastNumbers[wish] = number
            name = "\(wish)-\(number)"
        }
        return name
    }

    /// The first words of `text`, in lower-case ASCII. Nil if it has none, or mostly others.
    static func name(from text: String) -> String? {
        let folded = String(text.prefix(200)).folded.filter { !"'’".contains($0) }
        let words = folded.split { !($0.isASCII && ($0.isLetter || $0.isNumber)) }
        let letters = folded.filter(\.isLetter)
        guard let first = words.first, letters.count(where: \.isASCII) * 2 >= letters.count else { return nil }
        var name = String(first.prefix(longest))
        for word in words.dropFirst() {
            guard name.count + word.count < longest else { break }
            name += "-" + word
        }
        return name.lowercased()
    }

    /// The site's name and the end of the path: `example-prices` for `https://www.example.org/v2/prices.csv`.
    static func name(for url: WebAddress) -> String {
        let isAddress = url.host.contains(":") || url.host.allSatisfy { $0.isNumber || $0 == "." }
        let labels = isAddress ? [] : url.host.split(separator: ".").map(String.init)
        let site = (labels.count > 1 ? Array(labels.dropLast()) : labels).first { !emptyWords.contains($0) }
        // A name is shown everywhere, so it takes nothing from a URL that is kept secret.
        let segments = url.mayHoldSecret ? [] : url.path.split(separator: "/")
        let stems = segments.map { String($0.prefix { $0 != "." }).percentDecoded.lowercased() }
        let topic = stems.last { !emptyWords.contains($0) && $0.contains(where: \.isLetter) }
        return name(from: [site, topic].compactMap { $0 }.joined(separator: " ")) ?? site.flatMap(name(from:)) ?? "feed"
    }
}
