import Documents
import HTTP
import Timekeeping

extension Validators {
    /// Those that may go with a request for `target`. `isRedirect` says that the config did not name it.
    func valid(for target: ResourceMark, isRedirect: Bool) -> Validators {
        if let resource { return resource == target ? self : Validators() }
        // Nothing says whose they are. Any older file would match the date, but hardly another resource the tag.
        return isRedirect ? Validators() : Validators(etag: etag)
    }

    func updated(by response: HTTPResponse, from target: ResourceMark, at now: Timestamp) -> Validators {
        updated(by: response, from: target, atSecond: now.milliseconds / 1000)
    }
}

extension ResourceMark {
    /// A feed's mark is stored, and made of things that may be secret, so it keeps only 32 bits of their digest. That
    /// gives no random key away, but could confirm a guess, so passwords are left out of it.
    init(of parts: [String]) {
        self.init(value: Int(UInt32(truncatingIfNeeded: Digest(of: parts.joined(separator: "\0")).low)))
    }
}
