import Documents
import HTTP

/// `HOST`, `HOST:PORT` or `[IPV6]:PORT`.
struct Authority {
    /// In lower case and without brackets.
    let host: String
    let port: UInt16?

    init?(_ text: Substring) {
        let hasOnlyHostAndPort = text.utf8.allSatisfy { $0.isNameByte || ":[]".utf8.contains($0) }
        // Any scheme that has no default port will do.
        guard hasOnlyHostAndPort, !text.hasSuffix(":"), let parts = URLParts("tcp://\(text)") else { return nil }
        host = parts.host.filter { $0 != "[" && $0 != "]" }
        port = parts.port
        if host.isEmpty || port == 0 { return nil }
    }
}
