import Glibc

extension File {
    /// Whose a file is, and who else may use it.
    package struct Access {
        package var mode: mode_t
        /// Nil for whoever makes it.
        package var owner: (user: uid_t, group: gid_t)?

        package init(mode: mode_t, owner: (user: uid_t, group: gid_t)? = nil) {
            self.mode = mode
            self.owner = owner
        }
    }

    /// Makes a file that appears whole or not at all, and never in place of another: that fails with `EEXIST`.
    package static func create(_ path: String, contents: [UInt8], access: Access) throws(SystemError) {
        let action = "cannot create \(path)"
        var template = Array((folder(of: path) + "/.new-XXXXXX").utf8CString)
        let descriptor = try systemCall(action) { mkstemp(&template) }
        defer {
            close(descriptor)
            unlink(template)
        }
        do { try write(contents, to: descriptor) } catch { throw SystemError(action, code: error.code) }
        if let owner = access.owner { try systemCall(action) { fchown(descriptor, owner.user, owner.group) } }
        try systemCall(action) { fchmod(descriptor, access.mode) }
        try systemCall(action) { fsync(descriptor) }
        try systemCall(action) { link(template, path) }
    }
}
