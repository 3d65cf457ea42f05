import Client
import Display
import Documents
import Glibc
import HTTP
import Site

extension Command {
    static let web = Command(
        name: "web", summary: "Serve the feeds as a read-only site",
        description: """
            Serves a read-only [site](web.md) with the feeds, their plots and their events, which updates as they \
            change. It is a client of the daemon, and outlasts its restarts. It has no login: whoever can reach its \
            address can read every feed.
            """,
        options: [.address, .host, .socket],
        examples: ["--listen 0.0.0.0:9773 --host feeds.example.org"]
    ) { invocation in
        let address = try invocation.value(of: .address, listenAddress) ?? (host: "127.0.0.1", port: 9773)
        let names = invocation.options[.host] ?? []
        if let odd = names.first(where: { URLParts("tcp://\($0)")?.host != $0.lowercased() }) {
            throw invocation.command.usageFailure("--host: \"\(odd)\" is not a name alone, such as feeds.example.org")
        }
        let console = Console()
        let client = invocation.client
        let site = try Website(client: client, host: address.host, port: address.port, names: names)
        console.print([Line([Span("The feeds are at "), Span(site.url, .accent)])])
        if !site.isOnLoopback { Console.warn("whoever can reach this address can read every feed") }
        do throws(ClientError) {
            _ = try client.status()
        } catch {
            Console.warn(["\(error).", error.advice].compactMap(\.self).joined(separator: " "))
        }
        site.run()
    }
}

extension Option {
    fileprivate static let address = Option(
        name: "--listen", value: "ADDRESS", help: "Where to listen (default: 127.0.0.1:9773)",
        manual: "A numeric address and a port, instead of `127.0.0.1:9773`. Port 0 takes a free one")
    fileprivate static let host = Option(
        name: "--host", value: "NAME", count: .any, help: "Also answer to this name",
        manual: "Also answer to this name, such as that of a proxy in front of it")
}

private func listenAddress(_ text: String) throws(InputError) -> (host: String, port: UInt16) {
    let mistake = InputError("\"\(text)\" is not a numeric address and a port, such as 127.0.0.1:9773 or [::1]:9773")
    guard let colon = text.lastIndex(of: ":"), let port = UInt16(text[colon...].dropFirst()) else { throw mistake }
    let written = text[..<colon]
    let isIPv6 = written.hasPrefix("[") && written.hasSuffix("]")
    let host = written == "localhost" ? "127.0.0.1" : String(isIPv6 ? written.dropFirst().dropLast() : written)
    var parsed = in6_addr()
    guard inet_pton(isIPv6 ? AF_INET6 : AF_INET, host, &parsed) == 1 else { throw mistake }
    return (host, port)
}
