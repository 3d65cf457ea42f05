/// Unpacks a body as it arrives: first the codings that its headers name, and then any gzip file that is left.
///
/// libcurl's own unpacking is not used. It takes a stream that is cut off for a whole one, and refuses a body whose
/// coding it does not know.
package struct BodyUnpacker {
    /// The value of `Accept-Encoding`.
    static let acceptedCodings = "deflate, gzip, br, zstd"

    private static let maxLayers = 5
    private static let largestReservation = 64 << 20

    /// What is known of the bytes that come out of the last layer.
    private enum Content {
        case unseen
        /// The first byte of gzip's magic number has come, and is held back until the next one does.
        case perhapsGzip
        case plain
    }

    private let maxBody: Int
    /// The outermost first. A plain body has none.
    private var layers: [Layer] = []
    private var content = Content.unseen
    private var keepsBody = true

    /// The contents of a file, unpacked if it is a gzip file.
    /// - Throws: `.limit` past `maxBody` bytes, and `.network` if the file is cut off or corrupt.
    package static func unpack(_ file: [UInt8], maxBody: Int) throws(HTTPFailure) -> [UInt8] {
        var unpacker = try BodyUnpacker(headers: HTTPHeaders(), maxBody: maxBody)
        var body: [UInt8] = []
        let outcome = file.withUnsafeBytes { bytes in
            Result { () throws(HTTPFailure) in try unpacker.receive(bytes, into: &body) }
        }
        try outcome.get()
        try unpacker.finish(into: &body)
        return body
    }

    /// False only if the body is certainly plain.
    static func mayBePacked(headers: HTTPHeaders, firstByte: UInt8?) -> Bool {
        if firstByte == ZlibDecompressor.gzipMagic[0] || headers["Content-Encoding"] != nil { return true }
        return headers["Transfer-Encoding"].map { $0 != "chunked" } ?? false
    }

    /// Whether the headers name a coding that is known.
    package static func isPacked(headers: HTTPHeaders) -> Bool {
        (try? BodyUnpacker(headers: headers, maxBody: 0))?.layers.isEmpty != true
    }

    /// Whether the start of a body already unpacks to more than `maxBody`. What it unpacks to is not kept.
    static func isOverLimit(_ start: [UInt8], headers: HTTPHeaders, maxBody: Int) -> Bool {
        guard var unpacker = try? BodyUnpacker(headers: headers, maxBody: maxBody) else { return false }
        unpacker.keepsBody = false
        var nothing: [UInt8] = []
        return start.withUnsafeBytes { bytes in
            do throws(HTTPFailure) { try unpacker.receive(bytes, into: &nothing) } catch {
                return error == .tooLarge(maxBody)
            }
            return false
        }
    }

    init(headers: HTTPHeaders, maxBody: Int) throws(HTTPFailure) {
        self.maxBody = maxBody
        try addLayers(namedIn: headers["Transfer-Encoding"])
        try addLayers(namedIn: headers["Content-Encoding"])
    }

    /// Appends to `body` what the next `bytes` unpack to.
    mutating func receive(_ bytes: UnsafeRawBufferPointer, into body: inout [UInt8]) throws(HTTPFailure) {
        try pass(bytes, toLayer: 0, body: &body)
    }

    /// Call it after the last bytes. It throws unless every layer has reached its end.
    func finish(into body: inout [UInt8]) throws(HTTPFailure) {
        if let unfinished = layers.first(where: { !$0.decompressor.isAtEnd }) {
            throw HTTPFailure(.network, "the reply's \(unfinished.decompressor.format) data is cut off before its end")
        }
        if content == .perhapsGzip { body.append(ZlibDecompressor.gzipMagic[0]) }
    }

    /// A header lists codings in the order that they were applied. A name that is not known is passed over.
    private mutating func addLayers(namedIn header: String?) throws(HTTPFailure) {
        guard let header, header != "chunked" else { return }
        for name in header.lowercased().split(whereSeparator: { $0 == "," || $0.isWhitespace }).reversed() {
            switch name {
            case "gzip", "x-gzip": try addLayer(ZlibDecompressor(.gzip))
            case "deflate": try addLayer(ZlibDecompressor(.deflate))
            case "br": try addLayer(BrotliDecompressor())
            case "zstd": try addLayer(ZstdDecompressor())
            default: continue
            }
        }
    }

    private mutating func addLayer(_ decompressor: any Decompressor) throws(HTTPFailure) {
        guard layers.count < Self.maxLayers else {
            throw HTTPFailure(.limit, "the reply is packed more than \(Self.maxLayers) times over")
        }
        layers.append(Layer(decompressor))
    }

    private mutating func pass(_ bytes: UnsafeRawBufferPointer, toLayer index: Int, body: inout [UInt8])
        throws(HTTPFailure)
    {
        guard index < layers.count else { return try take(bytes, body: &body) }
        let layer = layers[index]
        var unread = bytes
        while let part = try layer.nextPart(from: &unread) {
            // Every layer is held to the limit, since a bomb may unpack to a great deal that unpacks to nothing.
            guard layer.bytesWritten - Layer.partSize <= maxBody else { throw tooLarge }
            try pass(part, toLayer: index + 1, body: &body)
        }
    }

    /// Takes bytes that have been through every layer so far. If they begin a gzip file, that is one more layer.
    private mutating func take(_ bytes: UnsafeRawBufferPointer, body: inout [UInt8]) throws(HTTPFailure) {
        if content == .plain { return try append(bytes, to: &body) }
        guard let first = bytes.first else { return }
        let magic = ZlibDecompressor.gzipMagic
        if content == .unseen {
            content = first == magic[0] ? .perhapsGzip : .plain
            let rest = content == .plain ? bytes : UnsafeRawBufferPointer(rebasing: bytes.dropFirst())
            return try take(rest, body: &body)
        }
        let next = layers.count
        if first == magic[1] {
            try addLayer(ZlibDecompressor(.gzip))
            content = .unseen
        } else {
            content = .plain
        }
        try withUnsafeBytes(of: magic[0]) { held throws(HTTPFailure) in try pass(held, toLayer: next, body: &body) }
        try pass(bytes, toLayer: next, body: &body)
    }

    private func append(_ bytes: UnsafeRawBufferPointer, to body: inout [UInt8]) throws(HTTPFailure) {
        guard keepsBody else { return }
        guard bytes.count <= maxBody - body.count else { throw tooLarge }
        // Growing a large buffer by copying would stall the loop, and pages that are never touched cost nothing.
        if body.count > 1 << 20, body.count + bytes.count > body.capacity {
            reserve(maxBody, in: &body)
        }
        body += bytes
    }

    /// Makes room for a body that is expected to have `length` bytes.
    func reserve(_ length: Int, in body: inout [UInt8]) {
        body.reserveCapacity(max(0, min(length, maxBody, Self.largestReservation)))
    }

    private var tooLarge: HTTPFailure { .tooLarge(maxBody) }
}

/// A decompressor, and the buffer that it writes to.
private final class Layer {
    static let partSize = 32 << 10

    let decompressor: any Decompressor
    private(set) var bytesWritten = 0
    private let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: partSize, alignment: 1)

    init(_ decompressor: any Decompressor) { self.decompressor = decompressor }

    deinit { buffer.deallocate() }

    /// The next part of what `input` unpacks to, which is valid until the next call. Nil once more input is needed.
    func nextPart(from input: inout UnsafeRawBufferPointer) throws(HTTPFailure) -> UnsafeRawBufferPointer? {
        guard let count = decompressor.decompress(&input, into: buffer) else {
            throw HTTPFailure(.network, "the reply's \(decompressor.format) data is corrupt")
        }
        if count == 0, input.isEmpty { return nil }
        bytesWritten += count
        return UnsafeRawBufferPointer(rebasing: buffer.prefix(count))
    }
}
