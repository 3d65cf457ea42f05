import Config
import Glibc
import HTTP
import Platform

/// The `pollerd.d` beside a config, where new feeds go. No file that is there is ever changed.
struct ConfigFolder {
    private static let systemConfig = "/etc/pollerd/pollerd.toml"

    let configPath: String
    /// As it is before anything is added.
    let configuration: Configuration
    private let folder: String
    /// The names in the folder, less their endings.
    private let stems: [String]

    init(besideConfig configPath: String) throws {
        self.configPath = configPath
        folder = (configPath.contains("/") ? File.folder(of: configPath) + "/" : "") + "pollerd.d"
        let names = File.exists(folder) ? try File.names(in: folder) : []
        stems = names.map { name in name.lastIndex(of: ".").map { String(name[..<$0]) } ?? name }
        // A config that is yet to be made is an empty one.
        let isNew = !File.exists(configPath)
        configuration = isNew ? Configuration() : try Configuration.load(path: configPath, secrets: .warnIfUnreadable)
    }

    /// Those of feeds, and of files too, since a feed may need a file of its name.
    var names: FeedNames { FeedNames(taken: configuration.feeds.map(\.name) + stems) }

    /// The name of the feed that polls each URL.
    var watchers: [WebAddress: String] {
        let pairs = configuration.feeds.compactMap { feed in
            feed.url.flatMap { WebAddress($0.reveal()) }.map { ($0, feed.name) }
        }
        return Dictionary(pairs) { first, _ in first }
    }

    func path(of file: String) -> String { "\(folder)/\(file)" }

    /// Writes the feeds to `STEM.toml`. If that fails, or the config is then not valid, they are taken out again.
    func write(_ feeds: [NewFeed], stem: String) throws {
        var made: [String] = []
        func create(_ path: String, _ text: String, access: File.Access) throws(SystemError) {
            try File.create(path, contents: Array((text + "\n").utf8), access: access)
            made.append(path)
        }
        do {
            try makeFolder()
            if !File.exists(configPath) {
                try create(configPath, "# The files in pollerd.d are read after this one.", access: tableAccess)
            }
            for feed in feeds {
                guard let file = feed.secretFile, let url = feed.url else { continue }
                try create(path(of: file), url.text, access: secretAccess)
            }
            try create(path(of: stem + ".toml"), feeds.map(\.table).joined(separator: "\n\n"), access: tableAccess)
            _ = try Configuration.load(path: configPath, secrets: .warnIfUnreadable)
        } catch {
            for path in made.reversed() { unlink(path) }
            var failure = Failure(error)
            failure.message += ", so nothing is added"
            if (error as? SystemError)?.code == EACCES { failure.advice = "Run the command again with sudo." }
            throw failure
        }
    }

    /// The daemon may be another user, who must get in whatever the umask.
    private func makeFolder() throws(SystemError) {
        if File.exists(folder) { return }
        try File.makeFolder(folder, mode: 0o755)
        try systemCall("cannot create \(folder)") { chmod(folder, 0o755) }
        guard let owner = tableAccess.owner else { return }
        try systemCall("cannot create \(folder)") { chown(folder, owner.user, owner.group) }
    }

    /// The config's own, which the daemon can read.
    private var tableAccess: File.Access {
        var status = stat()
        guard stat(configPath, &status) == 0 else { return File.Access(mode: 0o644) }
        var access = File.Access(mode: status.st_mode & 0o664)
        if geteuid() == 0 { access.owner = (status.st_uid, status.st_gid) }
        return access
    }

    /// For the daemon's user alone. Its group will not do, since that is whoever may read the socket.
    private var secretAccess: File.Access {
        guard geteuid() == 0, isSystems, let user = getpwnam("pollerd")?.pointee else {
            return File.Access(mode: 0o600, owner: tableAccess.owner)
        }
        return File.Access(mode: 0o600, owner: (user.pw_uid, 0))
    }

    private var isSystems: Bool {
        var own = stat()
        var system = stat()
        guard stat(configPath, &own) == 0, stat(Self.systemConfig, &system) == 0 else { return false }
        return own.st_dev == system.st_dev && own.st_ino == system.st_ino
    }
}
