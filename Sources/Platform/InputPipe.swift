import Glibc

/// Feeds a line to a program as fast as it reads, without blocking and without a copy of the line.
final class InputPipe {
    /// For the program. Whoever starts it closes this.
    let readEnd: Int32

    private var writeEnd: Int32?
    private var unwritten: [ArraySlice<UInt8>]
    private let reactor: Reactor

    init(line: [UInt8], reactor: Reactor) throws(SystemError) {
        var ends: [Int32] = [-1, -1]
        try systemCall("cannot make a pipe") { pipe(&ends) }
        _ = fcntl(ends[1], F_SETFL, O_NONBLOCK)
        readEnd = ends[0]
        writeEnd = ends[1]
        unwritten = [line[...], [UInt8(ascii: "\n")]]
        self.reactor = reactor
        reactor.watch(ends[1], for: .writable) { [self] _ in writeMore() }
        writeMore()
    }

    /// Gives the program the end of its input, whether or not all was written.
    func close() {
        guard let descriptor = writeEnd.take() else { return }
        reactor.unwatch(descriptor)
        Glibc.close(descriptor)
        unwritten = []
    }

    private func writeMore() {
        guard let writeEnd else { return }
        while let part = unwritten.first {
            let count = part.withUnsafeBytes { write(writeEnd, $0.baseAddress, $0.count) }
            if count < 0 {
                // Any other error means that the program has stopped reading, which is its own affair.
                if errno != EAGAIN && errno != EINTR { close() }
                return
            }
            if count < part.count {
                unwritten[0] = part.dropFirst(count)
                return
            }
            unwritten.removeFirst()
        }
        close()
    }
}
