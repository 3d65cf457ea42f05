import Documents

/// A mail address, and the name to show for it.
package struct Mailbox: Equatable, Sendable {
    package fileprivate(set) var name: String?
    /// ASCII, with nothing in it that a header or an SMTP command would have to quote.
    package fileprivate(set) var address = ""

    package var domain: String { String(address.drop { $0 != "@" }.dropFirst()) }
}

extension ValueType where Value == Mailbox {
    static var mailbox: Self {
        Self(read: { $0.mailbox() }, write: { box in .text(box.name.map { "\($0) <\(box.address)>" } ?? box.address) })
    }
}

extension Setting {
    fileprivate func mailbox() -> Mailbox? {
        guard let text = line() else { return nil }
        if text.count(where: { $0 == "@" }) > 1, text.contains(",") {
            return refused("write several addresses as a list, such as [\"a@example.org\", \"b@example.org\"]")
        }
        var mailbox = Mailbox(address: text)
        if text.hasSuffix(">"), let bracket = text.lastIndex(of: "<") {
            let name = text[..<bracket].filter { $0 != "\"" }.trimmed
            mailbox.name = name.isEmpty ? nil : name
            mailbox.address = String(text[bracket...].dropFirst().dropLast())
        }
        guard mailbox.address.isMailAddress else {
            return refused("expected an address in ASCII, as in \"me@example.org\" or \"Name <me@example.org>\"")
        }
        return mailbox
    }
}

extension String {
    fileprivate var isMailAddress: Bool {
        let halves = utf8.split(separator: UInt8(ascii: "@"), omittingEmptySubsequences: false)
        guard halves.count == 2, !halves.contains(where: \.isEmpty), utf8.count <= 254 else { return false }
        let isLocalPart = halves[0].allSatisfy { $0.isNameByte || "!#$%&'*+/=?^`{|}~".utf8.contains($0) }
        return isLocalPart && halves[1].allSatisfy(\.isNameByte)
    }
}
