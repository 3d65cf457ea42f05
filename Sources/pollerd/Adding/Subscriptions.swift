import Documents
import Glibc
import HTTP
import Platform

/// The subscriptions in an OPML file, as news readers and podcast apps export them.
struct Subscriptions {
    private static let largestFile = 16 << 20

    /// In the order of the file.
    private(set) var feeds: [NewFeed] = []
    /// The titles of those whose address is no `http` or `https` URL.
    private(set) var unusable: [String] = []

    init(file: String) throws(Failure) {
        let root: XMLElement
        do {
            let bytes = try File.read(file == "-" ? "/dev/stdin" : file, limit: Self.largestFile)
            // Many exports leave the & of a title or a URL unescaped.
            root = try (try? XMLElement(parsing: bytes)) ?? XMLElement(parsing: bytes, tolerant: true)
        } catch let error as SystemError {
            throw error.code == EFBIG ? Failure("\(file) is larger than 16 MiB") : Failure(error)
        } catch {
            throw Failure("\(file) is not OPML: \((error as? DocumentError)?.message ?? "\(error)")")
        }
        guard root.name.lowercased() == "opml" else {
            throw Failure("\(file) is not OPML: its root is <\(root.name.prefix(40))>")
        }
        var rest = [root]
        while let element = rest.popLast() {
            if element.name.lowercased() == "outline" { take(element) }
            rest += element.children.reversed()
        }
    }

    /// An outline with no address is a folder or a note.
    private mutating func take(_ outline: XMLElement) {
        func attribute(_ name: String) -> String? {
            let value = outline.attributes.first { $0.name.lowercased() == name }?.value.trimmed
            return value == "" ? nil : value
        }
        guard let address = attribute("xmlurl") else { return }
        let title = attribute("text") ?? attribute("title")
        guard let url = WebAddress(typed: address) else { return unusable.append(title ?? "a subscription") }
        // Readers title a feed by its URL when it has no title, and that may be a secret.
        let ownTitle = title.flatMap { $0.includes("://") || ($0.contains("/") && address.includes($0)) ? nil : $0 }
        let name = ownTitle.flatMap(FeedNames.name(from:)) ?? FeedNames.name(for: url)
        feeds.append(NewFeed(name: name, provider: "rss", url: url, title: ownTitle))
    }
}
