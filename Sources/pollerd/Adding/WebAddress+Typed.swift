import Documents
import HTTP

extension WebAddress {
    /// Also takes `example.org/news`, and the `feed:` URLs of news readers.
    init?(typed text: String) {
        var text = text.trimmed
        if text.lowercased().hasPrefix("feed:") {
            text = String(text.dropFirst("feed:".count))
            if text.hasPrefix("//") { text = "http:" + text }
        }
        let host = text.prefix { $0 != "/" }
        let lacksScheme = !host.hasSuffix(":") && !host.hasPrefix(".") && host.contains(".")
        guard lacksScheme || text.includes("://") else { return nil }
        self.init(lacksScheme ? "https://" + text : text)
    }
}
