/// A reply's `ETag` and `Last-Modified`, with which a later request can ask for a body only if it has changed.
///
/// They mean something only to the resource that gave them. Any other might answer 304 for ever, and the feed would
/// freeze while it looked well.
package struct Validators: Equatable, Sendable {
    package var etag: String?
    package var lastModified: String?
    /// Nil in a store that an earlier release wrote.
    package var resource: ResourceMark?

    package var isEmpty: Bool { etag == nil && lastModified == nil }

    package init(etag: String? = nil) { self.etag = etag }

    package func add(to request: inout HTTPRequest) {
        if let etag { request.headers.add("If-None-Match", etag) }
        if let lastModified { request.headers.add("If-Modified-Since", lastModified) }
    }

    /// Those to keep after `response`, which answered a request for `target` that was sent with these.
    package func updated(by response: HTTPResponse, from target: ResourceMark, atSecond now: Int64) -> Validators {
        // A 304 need not repeat them.
        var next = response.status == 304 ? self : Validators()
        next.etag = response.headers["ETag"] ?? next.etag
        if let date = response.headers["Last-Modified"] {
            next.lastModified = Self.isPast(date, in: response.headers, at: now) ? date : nil
        }
        next.resource = next.isEmpty ? nil : target
        return next
    }

    /// A date in the future, by the server's clock or ours, would hide every change until then. One in the reply's
    /// own second would hide another change in that second. What is no date is the server's own affair.
    private static func isPast(_ date: String, in headers: HTTPHeaders, at now: Int64) -> Bool {
        guard let modified = HTTPHeaders.moment(date) else { return true }
        return modified < headers.sentAt(now: now) && modified <= now
    }
}

/// Tells one resource from another.
package struct ResourceMark: Equatable, Sendable {
    package let value: Int

    package init(value: Int) { self.value = value }
}
