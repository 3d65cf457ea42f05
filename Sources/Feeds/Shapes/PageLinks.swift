import Documents
import HTTP

/// As much of the address that a reply came from as may go into stored data. That is never its user or its query.
package struct ReplyAddress: Sendable {
    let origin: String
    /// Nil if it may be a secret.
    let path: String?

    package init(_ url: WebAddress, isSecret: Bool) {
        origin = url.origin
        path = isSecret ? nil : url.path
    }
}

/// Makes a page's links absolute, by its `base` element and its own address.
struct PageLinks {
    private let base: LinkBase
    /// If not, only a link that begins with a slash can be resolved.
    private let knowsPath: Bool

    init(address: ReplyAddress?, base written: String?) {
        let own = address.map { $0.origin + ($0.path ?? "/") }
        let written = written?.trimmed
        let isRooted = written.map { $0.hasPrefix("/") || WrittenLink($0).canBeBase } ?? false
        knowsPath = address?.path != nil || isRooted
        base = LinkBase(firstOf: [written.map(LinkBase(firstOf: [own]).resolve), own])
    }

    func resolve(_ link: String) -> String { knowsPath || link.hasPrefix("/") ? base.resolve(link) : link }
}
