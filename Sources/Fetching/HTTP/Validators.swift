import Documents
import HTTP
import Timekeeping

/// A reply's `ETag` and `Last-Modified`, with which a later request can ask for a body only if it has changed.
///
/// They mean something only to the resource that gave them. Any other might answer 304 for ever, and the feed would
/// freeze while it looked well.
struct Validators: Equatable, Sendable {
    var etag: String?
    var lastModified: String?
    /// Nil in a store that an earlier release wrote.
    var resource: ResourceMark?

    var isEmpty: Bool { etag == nil && lastModified == nil }

    /// Those that may go with a request for `target`. `isRedirect` says that the config did not name it.
    func valid(for target: ResourceMark, isRedirect: Bool) -> Validators {
        if let resource { return resource == target ? self : Validators() }
        // Nothing says whose they are. Any older file would match the date, but hardly another resource the tag.
        return isRedirect ? Validators() : Validators(etag: etag)
    }

    func add(to request: inout HTTPRequest) {
        if let etag { request.headers.add("If-None-Match", etag) }
        if let lastModified { request.headers.add("If-Modified-Since", lastModified) }
    }

    /// Those to keep after `response`, which answered a request for `target` that was sent with these.
    func updated(by response: HTTPResponse, from target: ResourceMark, at now: Timestamp) -> Validators {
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
    private static func isPast(_ date: String, in headers: HTTPHeaders, at now: Timestamp) -> Bool {
        guard let modified = HTTPHeaders.moment(date) else { return true }
        let ourTime = now.milliseconds / 1000
        return modified < headers.sentAt(now: ourTime) && modified <= ourTime
    }
}

/// Tells one resource from another. It is stored, and made of things that may be secret, so it keeps only 32 bits of
/// their digest. That gives no random key away, but could confirm a guess, so passwords are left out of it.
struct ResourceMark: Equatable, Sendable {
    let value: Int

    init(value: Int) { self.value = value }

    init(of parts: [String]) {
        value = Int(UInt32(truncatingIfNeeded: Digest(of: parts.joined(separator: "\0")).low))
    }
}
