import Documents
import Glibc
import HTTP
import Platform

/// Why a request to the daemon gave no answer that can be used.
package enum ClientError: Error, CustomStringConvertible {
    case unreachable(socket: String, SystemError)
    case disconnected
    case timedOut(socket: String)
    case notUnderstood(socket: String)
    case refused(Problem)

    init(_ failure: SocketRequest.Failure, socket: String) {
        self =
            switch failure {
            case .cannotConnect(let error): .unreachable(socket: socket, error)
            case .disconnected: .disconnected
            case .timedOut: .timedOut(socket: socket)
            case .notHTTP: .notUnderstood(socket: socket)
            }
    }

    package var description: String {
        switch self {
        case .unreachable(let socket, let error):
            switch error.code {
            case ENOENT, ECONNREFUSED: "no daemon is listening on \(socket)"
            case EACCES, EPERM: "you may not use the daemon's socket \(socket)"
            default: error.description
            }
        case .disconnected: "the daemon closed the connection before it had answered"
        case .timedOut(let socket): "the daemon on \(socket) does not answer"
        case .notUnderstood(let socket): "what answers on \(socket) is not pollerd"
        case .refused(let problem): problem.detail
        }
    }

    /// What the user can do about it.
    package var advice: String? {
        switch self {
        case .unreachable(_, let error) where error.code == EACCES || error.code == EPERM:
            "Join its group with `sudo usermod -aG pollerd $USER`, then log in again."
        case .unreachable:
            "Start one with `sudo systemctl start pollerd` or `pollerd run`, or name its socket with --socket."
        case .disconnected, .timedOut: "See how it is doing with `systemctl status pollerd`."
        case .notUnderstood: "Check --socket and POLLERD_SOCKET."
        case .refused(let problem): problem.status == 403 ? "Run the command again with sudo." : nil
        }
    }

    /// Whether a restart of the daemon would explain it, so that asking again may work.
    package var isPassing: Bool {
        switch self {
        case .unreachable, .disconnected, .timedOut: true
        case .notUnderstood: false
        case .refused(let problem): problem.status == 503
        }
    }

    package var problem: Problem? {
        if case .refused(let problem) = self { problem } else { nil }
    }
}

/// The daemon's reason for refusing a request, from its RFC 9457 document.
package struct Problem: Sendable {
    package let status: Int
    package let json: JSON

    package init(status: Int, json: JSON) {
        self.status = status
        self.json = json
    }

    package var detail: String {
        json["detail"]?.string ?? json["title"]?.string ?? "the daemon refused the request with status \(status)"
    }
}
