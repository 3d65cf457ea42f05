import Glibc

/// A file with no name, which is gone once this is released or the process ends.
final class ScratchFile: Sendable {
    private let folder: String
    private let descriptor: Int32

    /// Only one may be made in a folder at a time, since each has the same name for a moment.
    init(in folder: String) throws(SystemError) {
        let path = folder + "/spool"
        self.folder = folder
        descriptor = try systemCall("cannot write to \(folder)") {
            open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0o600)
        }
        unlink(path)
    }

    deinit {
        // Freeing a file's space can wait for the disk.
        startThread(named: "discard") { [descriptor] in close(descriptor) }
    }

    func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws(SystemError) {
        try transfer(bytes.count, action: "cannot write to \(folder)") { done in
            pwrite(descriptor, bytes.baseAddress?.advanced(by: done), bytes.count - done, offset + done)
        }
    }

    func read(_ range: Range<Int>) throws(SystemError) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: range.count)
        try transfer(range.count, action: "cannot read from \(folder)") { done in
            bytes[done...].withUnsafeMutableBytes { rest in
                pread(descriptor, rest.baseAddress, rest.count, range.lowerBound + done)
            }
        }
        return bytes
    }

    /// Repeats a read or a write until it has done `count` bytes.
    private func transfer(_ count: Int, action: @autoclosure () -> String, _ call: (_ done: Int) -> Int)
        throws(SystemError)
    {
        var done = 0
        while done < count {
            let more = try systemCall(action()) { call(done) }
            guard more > 0 else { throw SystemError(action(), code: EIO) }
            done += more
        }
    }
}
