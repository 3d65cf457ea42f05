import Platform

/// Where a client keeps the bodies that it is receiving, so that all of them together take bounded memory.
package final class DownloadArea {
    let spool: Spool
    /// Looks at the start of packed bodies.
    let worker: any Worker

    package init(spool: Spool, worker: any Worker) {
        self.spool = spool
        self.worker = worker
    }
}

/// One body on its way in. It is kept as it comes, and unpacked only once it is whole: a decompressor's window is then
/// not held for as long as the server likes, and a body that unpacks to a great deal can wait its turn.
struct Download {
    /// The most that is unpacked on the event loop.
    private static let smallBody = 256 << 10

    /// The verdict on a packed body's start, which comes from another thread.
    private final class Probe {
        var failure: HTTPFailure?
    }

    private let area: DownloadArea
    private let headers: HTTPHeaders
    private let maxBody: Int
    private let isPacked: Bool
    private let expectedCount: Int
    private var count = 0
    /// Most bodies stay so small that they need nothing of the spool.
    private var start: [UInt8] = []
    private var spooled: SpooledBytes?
    private var probe: Probe?

    init(headers: HTTPHeaders, firstByte: UInt8?, maxBody: Int, area: DownloadArea) {
        self.area = area
        self.headers = headers
        self.maxBody = maxBody
        isPacked = BodyUnpacker.mayBePacked(headers: headers, firstByte: firstByte)
        let statedCount = headers["Content-Length"].flatMap { Int($0) } ?? 0
        expectedCount = max(min(statedCount, maxBody), 0)
        start.reserveCapacity(min(expectedCount, SpooledBytes.partSize))
    }

    mutating func receive(_ bytes: UnsafeRawBufferPointer) throws(HTTPFailure) {
        count += bytes.count
        // Packing makes some bodies a little larger.
        let slack = isPacked ? maxBody / 8 + SpooledBytes.partSize : 0
        guard count - slack <= maxBody else { throw .tooLarge(maxBody) }
        if let failure = probe?.failure { throw failure }
        if let spooled { return try Self.append(bytes, to: spooled) }
        start += bytes
        guard count > SpooledBytes.partSize else { return }
        if isPacked { probeStart() }
        spooled = try spoolingStart()
        start = []
    }

    /// Gives the response its body, or else its `pendingBody`.
    func finish(into response: inout HTTPResponse) throws(HTTPFailure) {
        if !isPacked, count <= Self.smallBody, let body = spooled == nil ? start : spooled?.inMemory {
            response.body = body
            return
        }
        let received = if let spooled { spooled } else { try spoolingStart() }
        let pending = PendingBody(received: received, headers: headers, isPacked: isPacked, maxBody: maxBody)
        if count <= Self.smallBody, received.inMemory != nil, let body = try pending.load(upTo: Self.smallBody) {
            response.body = body
        } else {
            response.pendingBody = pending
        }
    }

    private func spoolingStart() throws(HTTPFailure) -> SpooledBytes {
        let spooled = SpooledBytes(in: area.spool, expecting: expectedCount)
        let outcome = start.withUnsafeBytes { bytes in
            Result { () throws(HTTPFailure) in try Self.append(bytes, to: spooled) }
        }
        try outcome.get()
        return spooled
    }

    /// A bomb with no end would otherwise be downloaded until the request timed out.
    private mutating func probeStart() {
        let probe = Probe()
        self.probe = probe
        area.worker.run { [start, headers, maxBody] in
            BodyUnpacker.isOverLimit(start, headers: headers, maxBody: maxBody)
        } then: { [maxBody] isOverLimit in
            if isOverLimit { probe.failure = .tooLarge(maxBody) }
        }
    }

    private static func append(_ bytes: UnsafeRawBufferPointer, to spooled: SpooledBytes) throws(HTTPFailure) {
        do { try spooled.append(bytes) } catch { throw .noRoom(error) }
    }
}
