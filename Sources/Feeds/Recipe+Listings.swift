import Documents

extension Recipe {
    /// Whether the reply is a good web page on which `css` matches nothing, as the one after a listing's last page is.
    /// Read by itself, such a page is a failure.
    package func isEmptyListing(_ reply: Reply) -> Bool {
        guard reply.isSuccess, let css = (options.ofKind as? PageOptions)?.css else { return false }
        var reply = reply
        reply.charsetOverride = options.charset
        do {
            let page = try HTMLPage.read(reply).document
            let effort = PageEffort()
            guard try page.select(css, effort: effort).isEmpty else { return false }
            return try page.barrier(effort: effort) == nil && !page.visibleLines(effort: effort).isEmpty
        } catch {
            return false
        }
    }
}
