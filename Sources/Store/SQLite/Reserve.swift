import Glibc

/// A file that only holds disk space. Deleting rows takes some room itself, so pruning borrows this on a full disk.
struct Reserve {
    private static let smallestUsefulBytes = 16 << 10

    private let path: String
    private var heldBytes = 0

    init(besideStore storePath: String) { path = storePath + "-reserve" }

    /// Holds `bytes`, or as much of that as the disk has.
    mutating func hold(_ bytes: Int) {
        guard heldBytes != bytes else { return }
        release()
        let file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0o600)
        guard file >= 0 else { return }
        defer { close(file) }
        var attempt = bytes
        while attempt >= Self.smallestUsefulBytes {
            if posix_fallocate(file, 0, attempt) == 0 {
                heldBytes = attempt
                return
            }
            attempt /= 2
        }
    }

    mutating func release() {
        unlink(path)
        heldBytes = 0
    }
}
