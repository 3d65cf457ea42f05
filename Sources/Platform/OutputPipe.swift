import Glibc

/// Takes what a program writes, as it comes and without blocking.
final class OutputPipe {
    private static let chunkSize = 64 << 10

    /// For the program. Whoever starts it closes this.
    let writeEnd: Int32
    var onBytes: ((UnsafeRawBufferPointer) -> Void)?
    /// Called once nobody is left who could write more.
    var onEnd: (() -> Void)?

    private var readEnd: Int32?
    private let reactor: Reactor

    init(reactor: Reactor) throws(SystemError) {
        var ends: [Int32] = [-1, -1]
        try systemCall("cannot make a pipe") { pipe(&ends) }
        _ = fcntl(ends[0], F_SETFL, O_NONBLOCK)
        readEnd = ends[0]
        writeEnd = ends[1]
        self.reactor = reactor
        reactor.watch(ends[0], for: .readable) { [self] _ in readMore() }
    }

    var isOpen: Bool { readEnd != nil }

    func close() {
        onBytes = nil
        onEnd = nil
        guard let descriptor = readEnd.take() else { return }
        reactor.unwatch(descriptor)
        Glibc.close(descriptor)
    }

    func readMore() {
        guard let readEnd else { return }
        let chunk = UnsafeMutableRawBufferPointer.allocate(byteCount: Self.chunkSize, alignment: 1)
        defer { chunk.deallocate() }
        let count = read(readEnd, chunk.baseAddress, chunk.count)
        if count > 0 {
            onBytes?(UnsafeRawBufferPointer(rebasing: chunk[..<count]))
        } else if count == 0 {
            let notify = onEnd
            close()
            notify?()
        }
    }
}
