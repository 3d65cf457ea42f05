import CLinux
import Glibc

/// A file that is open for reading, and that another process may be writing. Any call may wait for the disk.
package final class OpenFile {
    /// Differs after any write to the file, and if another has taken its place.
    package struct Stamp: Equatable, Sendable {
        package let inode: UInt64
        package let size: Int
        /// In nanoseconds since 1970. Unlike the time of modification, no program can set it.
        package let changedAt: Int64
    }

    private static let chunkSize = 64 << 10

    private let descriptor: Int32
    private let action: String

    package init(path: String) throws(SystemError) {
        let action = "cannot read \(path)"
        self.action = action
        // Opening a named pipe would otherwise wait for a writer.
        descriptor = try systemCall(action) { open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) }
    }

    deinit { close(descriptor) }

    /// Nil for a folder, a pipe or a device.
    package func stamp() throws(SystemError) -> Stamp? {
        var status = stat()
        try systemCall(action) { fstat(descriptor, &status) }
        guard status.st_mode & S_IFMT == S_IFREG else { return nil }
        let changedAt = Int64(status.st_ctim.tv_sec) &* 1_000_000_000 &+ Int64(status.st_ctim.tv_nsec)
        return Stamp(inode: UInt64(status.st_ino), size: Int(status.st_size), changedAt: changedAt)
    }

    /// Whether any process has it open for writing. Nil if Linux will not say, as it does only to the file's owner.
    package var hasWriter: Bool? {
        let answer = linux_has_writer(descriptor)
        return answer < 0 ? nil : answer > 0
    }

    /// Not by its size, which is 0 for the files of `/proc`.
    package var isEmpty: Bool {
        var byte: UInt8 = 0
        return pread(descriptor, &byte, 1, 0) == 0
    }

    /// Appends the whole file. One of more than `limit` bytes fails with `EFBIG`.
    package func read(into bytes: SpooledBytes, limit: Int) throws(SystemError) {
        let chunk = UnsafeMutableRawBufferPointer.allocate(byteCount: Self.chunkSize, alignment: 1)
        defer { chunk.deallocate() }
        while true {
            let count = try systemCall(action) { Glibc.read(descriptor, chunk.baseAddress, chunk.count) }
            if count == 0 { return }
            guard count <= limit - bytes.count else { throw SystemError(action, code: EFBIG) }
            try bytes.append(UnsafeRawBufferPointer(rebasing: chunk[..<count]))
        }
    }
}
