import Glibc

/// Where the daemon keeps its socket and state unless told otherwise, and so where clients look.
package enum Locations {
    package static let systemSocket = "/run/pollerd/pollerd.sock"

    package static var userSocket: String {
        (environmentValue("XDG_RUNTIME_DIR").map { "\($0)/pollerd" } ?? userState) + "/pollerd.sock"
    }

    package static var daemonSocket: String { geteuid() == 0 ? systemSocket : userSocket }

    package static var daemonState: String {
        environmentValue("STATE_DIRECTORY") ?? (geteuid() == 0 ? "/var/lib/pollerd" : userState)
    }

    private static var userState: String {
        (environmentValue("XDG_STATE_HOME") ?? "\(environmentValue("HOME") ?? ".")/.local/state") + "/pollerd"
    }
}
