/// Bytes that a `Spool` holds, until this is released. They are added at the end, and read from the start.
package final class SpooledBytes: Sendable {
    /// So much needs none of the spool's memory, and is gathered before it is written to the file.
    package static let partSize = 64 << 10

    private struct Contents: Sendable {
        var extents: [Spool.Extent] = []
        /// What follows the extents.
        var tail: [UInt8] = []
        var count = 0
        /// How much of the spool's memory the tail has been given.
        var memory = 0
    }

    private let spool: Spool?
    private let contents = Monitor(Contents())

    /// With no spool, all is kept in memory.
    package init(in spool: Spool?, expecting count: Int = 0) {
        self.spool = spool
        contents.withLock { _ = makeRoom(for: count, in: &$0) }
    }

    deinit { spool?.giveBackMemory(contents.withLock { $0.memory }) }

    package var count: Int { contents.withLock { $0.count } }

    /// All the bytes, with no copy made, unless some are in the file.
    package var inMemory: [UInt8]? { contents.withLock { $0.extents.isEmpty ? $0.tail : nil } }

    package func append(_ bytes: UnsafeRawBufferPointer) throws(SystemError) {
        try contents.withLock { contents throws(SystemError) in
            let needed = contents.tail.count + bytes.count
            // Once some of the bytes are in the file, memory is better spent on those that are not.
            let fits =
                needed <= max(contents.memory, Self.partSize)
                || (contents.extents.isEmpty && makeRoom(for: max(needed, 2 * contents.memory), in: &contents))
            if fits {
                contents.tail += bytes
            } else {
                try moveToFile(&contents, followedBy: bytes)
            }
            contents.count += bytes.count
        }
    }

    /// Gives the bytes in order, for as long as `take` returns true. It may wait for the disk.
    package func forEachPart(_ take: (UnsafeRawBufferPointer) -> Bool) throws(SystemError) {
        let (extents, tail) = contents.withLock { ($0.extents, $0.tail) }
        for extent in extents {
            guard try extent.read().withUnsafeBytes(take) else { return }
        }
        _ = tail.withUnsafeBytes(take)
    }

    /// All the bytes. It may wait for the disk.
    package func load() throws(SystemError) -> [UInt8] {
        if let inMemory { return inMemory }
        var bytes: [UInt8] = []
        bytes.reserveCapacity(count)
        try forEachPart { part in
            bytes += part
            return true
        }
        return bytes
    }

    private func makeRoom(for count: Int, in contents: inout Contents) -> Bool {
        guard count > contents.memory, spool?.takeMemory(count - contents.memory) != false else { return false }
        contents.memory = count
        contents.tail.reserveCapacity(count)
        return true
    }

    private func moveToFile(_ contents: inout Contents, followedBy bytes: UnsafeRawBufferPointer) throws(SystemError) {
        guard let spool else { return }
        func write(_ part: UnsafeRawBufferPointer) throws(SystemError) {
            if !part.isEmpty { contents.extents.append(try spool.write(part)) }
        }
        let tail = contents.tail
        let written = tail.withUnsafeBytes { tail in Result { () throws(SystemError) in try write(tail) } }
        try written.get()
        spool.giveBackMemory(contents.memory)
        contents.memory = 0
        contents.tail = []
        if bytes.count <= Self.partSize { contents.tail += bytes } else { try write(bytes) }
    }
}
