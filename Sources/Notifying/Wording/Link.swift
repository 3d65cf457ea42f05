import Documents
import HTTP
import Platform

/// An `http` or `https` address that can stand as it is in a header, an attribute or Markdown's brackets.
struct Link: Equatable, Sendable {
    private static let longest = 2000

    /// ASCII, with no space or quote.
    let text: String

    init?(_ written: String?) {
        guard let written, written.utf8.count <= Self.longest else { return nil }
        let text = written.trimmed.percentEncoded { $0 > 0x20 && $0 < 0x7F && !"\"<>\\`^{|}".utf8.contains($0) }
        let start = text.prefix(8).lowercased()
        guard start.hasPrefix("http://") || start.hasPrefix("https://") else { return nil }
        guard text.utf8.count <= Self.longest, WebAddress(text) != nil else { return nil }
        self.text = text
    }

    /// A field at the template's start is an address. Any later one is a part of it, and can add no other part.
    init?(filling template: Template, from scope: JSON) {
        var written = ""
        for piece in template.pieces(for: scope) {
            switch piece {
            case .text(let text):
                written += text
            case .value(let value):
                guard let value, value.kind != .null, value.byteCount <= Self.longest else { return nil }
                let text = value.cellText
                let segments = text.split(separator: "/", omittingEmptySubsequences: false)
                written += written.isEmpty ? text : segments.map { String($0).percentEncoded }.joined(separator: "/")
            }
        }
        self.init(written)
    }
}
