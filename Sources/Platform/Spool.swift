/// Holds bytes that are still arriving, or are waiting their turn: in memory up to a limit for all of them together,
/// and past that on disk. So nobody has to wait for room here, and nobody can use it up.
package final class Spool: Sendable {
    /// A file's space comes back only once nothing in it is needed, so a new one is begun after this many bytes.
    private static let fileSize = 64 << 20

    private struct State: Sendable {
        var freeMemory: Int
        weak var file: ScratchFile?
        var fileEnd = 0
    }

    /// Some bytes of a file, which lasts for as long as any extent of it does.
    struct Extent: Sendable {
        let file: ScratchFile
        let range: Range<Int>

        func read() throws(SystemError) -> [UInt8] { try file.read(range) }
    }

    private let folder: String
    private let state: Monitor<State>

    package init(folder: String, memory: Int) {
        self.folder = folder
        state = Monitor(State(freeMemory: memory))
    }

    var hasOpenFile: Bool { state.withLock { $0.file != nil } }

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
        try extent.file.write(bytes, at: extent.range.lowerBound)
        return extent
    }

    private func allocate(_ count: Int) throws(SystemError) -> Extent {
        try state.withLock { state throws(SystemError) in
            if let file = state.file, state.fileEnd < Self.fileSize {
                let start = state.fileEnd
                state.fileEnd += count
                return Extent(file: file, range: start..<state.fileEnd)
            }
            let file = try ScratchFile(in: folder)
            state.file = file
            state.fileEnd = count
            return Extent(file: file, range: 0..<count)
        }
    }
}
