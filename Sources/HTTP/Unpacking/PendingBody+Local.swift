import Platform

extension PendingBody {
    /// For bytes that came with no headers, as from a file. They are unpacked if they are a gzip file.
    package init(local bytes: SpooledBytes, maxBody: Int) {
        // Looking at bytes that are on disk could block, and unpacking leaves plain ones as they are.
        let isPacked = bytes.inMemory.map { BodyUnpacker.mayBePacked(headers: HTTPHeaders(), firstByte: $0.first) }
        self.init(received: bytes, headers: HTTPHeaders(), isPacked: isPacked ?? true, maxBody: maxBody)
    }
}
