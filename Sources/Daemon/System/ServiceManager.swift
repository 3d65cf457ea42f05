import CSystemd
import Glibc
import Platform

/// What the daemon and systemd tell each other. All of it is harmless with no systemd.
enum ServiceManager {
    static var isListening: Bool { environmentValue("NOTIFY_SOCKET") != nil }

    static func notify(_ message: String) { sd_notify(0, message) }

    /// How often the watchdog wants to hear from us: half of its limit.
    static var watchdogInterval: Duration? {
        var microseconds: UInt64 = 0
        return sd_watchdog_enabled(0, &microseconds) > 0 ? .microseconds(max(microseconds / 2, 1000)) : nil
    }

    /// The listening socket that `pollerd.socket` has passed on, if it has.
    static var activatedSocket: Int32? { sd_listen_fds(1) > 0 ? SD_LISTEN_FDS_START : nil }

    /// The variable alone proves nothing, since a shell started by a service inherits it.
    static var isStandardErrorTheJournal: Bool {
        var status = stat()
        return fstat(STDERR_FILENO, &status) == 0
            && environmentValue("JOURNAL_STREAM") == "\(status.st_dev):\(status.st_ino)"
    }

    /// Blocks while journald is stalled. Each field is `NAME=value`, in which any bytes are safe.
    static func sendToJournal(_ fields: [[UInt8]]) throws(SystemError) {
        var bytes = fields.flatMap { $0 }
        let code = bytes.withUnsafeMutableBytes { buffer in
            var next = buffer.baseAddress
            let vectors = fields.map { field in
                defer { next = next?.advanced(by: field.count) }
                return iovec(iov_base: next, iov_len: field.count)
            }
            return sd_journal_sendv(vectors, Int32(vectors.count))
        }
        if code < 0 { throw SystemError("cannot write to the journal", code: -code) }
    }
}
