import Platform

/// A whole body as it came, which is too large to load and unpack on the event loop.
package struct PendingBody: Sendable {
    let received: SpooledBytes
    let headers: HTTPHeaders
    let isPacked: Bool
    package let maxBody: Int

    /// Its size, if that is known without unpacking it.
    package var count: Int? { isPacked ? nil : received.count }

    /// The body unpacked, or nil if that is over `limit` but may be within `maxBody`. It may wait for the disk.
    package func load(upTo limit: Int) throws(HTTPFailure) -> [UInt8]? {
        do {
            if isPacked { return try BodyUnpacker.unpack(received, headers: headers, upTo: limit, maxBody: maxBody) }
            return received.count <= limit ? try received.load() : nil
        } catch {
            throw error as? HTTPFailure ?? HTTPFailure(.limit, "the reply cannot be read back: \(error)")
        }
    }
}

extension BodyUnpacker {
    fileprivate static func unpack(_ packed: SpooledBytes, headers: HTTPHeaders, upTo limit: Int, maxBody: Int) throws
        -> [UInt8]?
    {
        var unpacker = try BodyUnpacker(headers: headers, maxBody: min(limit, maxBody))
        var body: [UInt8] = []
        var failure: HTTPFailure?
        try packed.forEachPart { part in
            do throws(HTTPFailure) { try unpacker.receive(part, into: &body) } catch { failure = error }
            return failure == nil
        }
        if failure == .tooLarge(limit), limit < maxBody { return nil }
        if let failure { throw failure }
        try unpacker.finish(into: &body)
        return body
    }
}
