import Glibc

/// Where a sink's command is looked up. It is fixed, so that `check` and the daemon agree whatever their own `PATH`.
package enum ProgramPath {
    package static let folders = "/usr/local/bin:/usr/bin:/bin"

    /// The file that `program` names, preferring one that may be run.
    package static func find(_ program: String) -> String? {
        let paths = program.contains("/") ? [program] : folders.split(separator: ":").map { "\($0)/\(program)" }
        return paths.first(where: isExecutable) ?? paths.first(where: File.exists)
    }

    package static func isExecutable(_ path: String) -> Bool { access(path, X_OK) == 0 }
}
