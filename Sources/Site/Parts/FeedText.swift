import Display
import Documents
import HTTP

/// Text from a feed as a link, if `target` is an `http` or `https` address, and otherwise as text.
func outsideLink(_ text: String, to target: String?) -> Fragment {
    guard let target, target.isWebAddress else { return "\(text)" }
    return "<a href='\(target)' rel='noopener noreferrer'>\(text)</a>"
}

/// Any value in a cell, cut to `limit` characters.
func cell(_ value: JSON?, limit: Int = 300) -> Fragment {
    guard let value else { return "" }
    return outsideLink(value.cellText.cut(to: limit), to: value.string)
}

extension String {
    fileprivate var isWebAddress: Bool {
        let start = prefix(8).lowercased()
        guard start.hasPrefix("http://") || start.hasPrefix("https://") else { return false }
        return utf8.count <= 2000 && self == printable && WebAddress(self) != nil
    }

    /// A feed's text can be megabytes long, and a page must not be.
    func cut(to limit: Int) -> String {
        let head = unicodeScalars.prefix(limit)
        return head.endIndex == endIndex ? self : String(head) + "…"
    }
}
