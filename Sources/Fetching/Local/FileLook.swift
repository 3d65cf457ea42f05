import Feeds
import Glibc
import Platform
import Timekeeping

/// One look at a file that may be half-way through being written. It waits for the disk, so it runs off the loop.
struct FileLook: Sendable {
    /// A file as an earlier look of the same poll found it, and since when it has been so.
    struct Sighting: Sendable {
        let stamp: OpenFile.Stamp
        let since: Timestamp
    }

    enum Finding: Sendable {
        case content(SpooledBytes, mark: String?)
        case unchanged
        case beingWritten(Sighting)
        case failure(PollError)
    }

    private static let usualRest = Duration.seconds(1)
    /// For a file that shows signs of a writer at work. It is not for ever, since a log's writer never closes it.
    private static let longRest = Duration.seconds(10)
    /// A smaller file is always read: those of `/proc` and `/sys` change with no trace in their stamps.
    private static let smallestMarked = 64 << 10

    let path: String
    let maxBody: Int
    let spool: Spool?
    /// Of the file whose content the feed has.
    let knownMark: String?
    let earlier: Sighting?
    let now: Timestamp

    func take() -> Finding {
        do {
            return try examine(OpenFile(path: path))
        } catch {
            if error.code == EFBIG { return .failure(tooLarge) }
            return .failure(PollError(local: .file, error.description))
        }
    }

    private var tooLarge: PollError { PollError(.limit, "\(path) is over the limit of \(maxBody) bytes") }

    private func examine(_ file: OpenFile) throws(SystemError) -> Finding {
        guard let stamp = try file.stamp() else {
            return .failure(PollError(local: .file, "\(path) is a folder, a pipe or a device, and not a plain file"))
        }
        guard stamp.size <= maxBody else { return .failure(tooLarge) }
        let mark = stamp.size >= Self.smallestMarked ? "\(stamp.inode) \(stamp.size) \(stamp.changedAt)" : nil
        if mark != nil && mark == knownMark { return .unchanged }

        let sighting = earlier.flatMap { $0.stamp == stamp ? $0 : nil } ?? Sighting(stamp: stamp, since: now)
        guard isWhole(file, as: sighting) else { return .beingWritten(sighting) }
        let content = SpooledBytes(in: spool, expecting: stamp.size)
        try file.read(into: content, limit: maxBody)
        return try file.stamp() == stamp ? .content(content, mark: mark) : .beingWritten(sighting)
    }

    private func isWhole(_ file: OpenFile, as sighting: Sighting) -> Bool {
        let stamp = sighting.stamp
        // Its own time may be ahead, on a share from another machine.
        let rest = now - min(sighting.since, Timestamp(milliseconds: stamp.changedAt / 1_000_000))
        if rest >= Self.longRest { return true }
        // `program > file` leaves it empty for as long as the program thinks.
        if file.hasWriter ?? file.isEmpty { return false }
        if rest >= Self.usualRest { return true }

        // A file that is written anew several times a second never rests. It is whole if it was renamed into place, or
        // has again reached the size that it had.
        guard let before = earlier?.stamp, before != stamp, stamp.size > 0 else { return false }
        return before.inode != stamp.inode || before.size == stamp.size
    }
}
