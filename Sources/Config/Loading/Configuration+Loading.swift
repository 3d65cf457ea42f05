import Glibc
import Platform

extension Configuration {
    /// The system's config for root, and the user's own for anyone else.
    package static var defaultPath: String {
        defaultPath(
            isRoot: geteuid() == 0, configHome: environmentValue("XDG_CONFIG_HOME"), home: environmentValue("HOME"))
    }

    static func defaultPath(isRoot: Bool, configHome: String?, home: String?) -> String {
        // The XDG specification says to ignore a relative path.
        let own = configHome?.hasPrefix("/") == true ? configHome : home.map { $0 + "/.config" }
        guard !isRoot, let own else { return "/etc/pollerd/pollerd.toml" }
        return own + "/pollerd/pollerd.toml"
    }

    /// Reads the file, and then the `*.toml` files in `pollerd.d` beside it.
    package static func load(path: String, secrets: SecretPolicy) throws(ConfigErrors) -> Configuration {
        var sources = [Source(path: path, secrets: secrets)]
        let folder = (path.contains("/") ? File.folder(of: path) + "/" : "") + "pollerd.d"
        do {
            // Editors keep their locks and backups in hidden files.
            let names = try File.names(in: folder).filter { $0.hasSuffix(".toml") && !$0.hasPrefix(".") }
            sources += names.map { Source(path: "\(folder)/\($0)", secrets: secrets) }
        } catch {
            if error.code != ENOENT && File.exists(folder) { sources.append(Source(path: folder, unreadable: error)) }
        }
        return try ConfigReader(sources).read()
    }

    /// Reads one file's text. `name` is for messages, and for the folder of relative paths.
    package static func load(
        text: String, named name: String, secrets: SecretPolicy = .required
    ) throws(ConfigErrors) -> Configuration {
        try ConfigReader([Source(path: name, bytes: Array(text.utf8), secrets: secrets)]).read()
    }
}
