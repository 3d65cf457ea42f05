import CLinux
import Glibc

/// Holds bytes that are still arriving, or are waiting their turn: in memory up to a limit for all of them together,
/// and past that in a file that has no name. So nobody has to wait for room here, and nobody can use it up.
package final class Spool: Sendable {
    private struct State: Sendable {
        var freeMemory: Int
        /// Open while it holds anything.
        var file: Int32?
        var fileEnd = 0
        var bytesInFile = 0
    }

    /// Some bytes of the file, which stays open until they are discarded.
    struct Extent: Sendable {
        let file: Int32
        let range: Range<Int>
    }

    private let folder: String
    private let state: Monitor<State>

    package init(folder: String, memory: Int) {
        self.folder = folder
        state = Monitor(State(freeMemory: memory))
    }

    var bytesInFile: Int { state.withLock { $0.bytesInFile } }

    /// False if there is not that much left.
    func takeMemory(_ bytes: Int) -> Bool {
        state.withLock { state in
            guard bytes <= state.freeMemory else { return false }
            state.freeMemory -= bytes
            return true
        }
    }

    func giveBackMemory(_ bytes: Int) { state.withLock { $0.freeMemory += bytes } }

    func write(_ bytes: UnsafeRawBufferPointer) throws(SystemError) -> Extent {
        let extent = try allocate(bytes.count)
        do {
            try transfer(extent, action: "cannot write to \(folder)") { done, offset in
                pwrite(extent.file, bytes.baseAddress?.advanced(by: done), bytes.count - done, offset)
            }
        } catch {
            discard(extent)
            throw error
        }
        return extent
    }

    func read(_ extent: Extent) throws(SystemError) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: extent.range.count)
        try transfer(extent, action: "cannot read from \(folder)") { done, offset in
            bytes[done...].withUnsafeMutableBytes { pread(extent.file, $0.baseAddress, $0.count, offset) }
        }
        return bytes
    }

    func discard(_ extent: Extent) {
        // Where a file system cannot do this, the space comes back when the file is closed.
        linux_punch_hole(extent.file, extent.range.lowerBound, extent.range.count)
        let emptyFile = state.withLock { state -> Int32? in
            state.bytesInFile -= extent.range.count
            guard state.bytesInFile == 0 else { return nil }
            state.fileEnd = 0
            return state.file.take()
        }
        if let emptyFile { close(emptyFile) }
    }

    private func allocate(_ count: Int) throws(SystemError) -> Extent {
        try state.withLock { state throws(SystemError) in
            let file = if let file = state.file { file } else { try createFile() }
            state.file = file
            let start = state.fileEnd
            state.fileEnd += count
            state.bytesInFile += count
            return Extent(file: file, range: start..<state.fileEnd)
        }
    }

    private func createFile() throws(SystemError) -> Int32 {
        // One daemon has the folder to itself, so the name is free, or was left by one that was killed just here.
        let path = folder + "/spool"
        let file = try systemCall("cannot write to \(folder)") {
            open(path, O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0o600)
        }
        unlink(path)
        return file
    }

    /// Repeats a read or a write until it has covered the extent.
    private func transfer(_ extent: Extent, action: String, _ call: (_ done: Int, _ offset: Int) -> Int)
        throws(SystemError)
    {
        var done = 0
        while done < extent.range.count {
            let count = try systemCall(action) { call(done, extent.range.lowerBound + done) }
            guard count > 0 else { throw SystemError(action, code: EIO) }
            done += count
        }
    }
}
