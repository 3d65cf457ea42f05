import Glibc
import HTTP

/// The names that the site answers to. Were it any, a page elsewhere could point its own name here and read the feeds.
struct OwnHosts {
    private static let loopbackNames = ["localhost", "127.0.0.1", "[::1]"]

    private let address: String
    private var names: Set<String>

    /// `address` is the numeric one that the site listens on.
    init(address: String, names: [String]) {
        self.address = address.contains(":") ? "[\(address)]" : address
        self.names = Set(names.map { $0.lowercased() } + [self.address])
        if isLoopback || isEverywhere { self.names.formUnion(Self.loopbackNames) }
        if !isLoopback { self.names.formUnion([Self.machineName, Self.machineName + ".local"]) }
    }

    var isLoopback: Bool { address.hasPrefix("127.") || address == "[::1]" }

    var localName: String { isEverywhere ? "localhost" : address }

    private var isEverywhere: Bool { address == "0.0.0.0" || address == "[::]" }

    /// The port does not count, as a tunnel or a proxy changes it.
    func includes(header: String) -> Bool {
        let isPlain = header.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "-_.:[]".contains($0)) }
        guard isPlain, let host = URLParts("tcp://\(header)")?.host else { return false }
        // An address cannot be pointed elsewhere, so one that led here is this machine's.
        return names.contains(host) || (isEverywhere && Self.isNumeric(host))
    }

    private static func isNumeric(_ host: String) -> Bool {
        var parsed = in_addr()
        return host.hasPrefix("[") || inet_pton(AF_INET, host, &parsed) == 1
    }

    private static var machineName: String {
        var name = [CChar](repeating: 0, count: 256)
        gethostname(&name, name.count - 1)
        return String(decoding: name.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self).lowercased()
    }
}
