import Documents
import Glibc
import Platform

extension Setting {
    func jsonPath() -> JSONPath? {
        guard value.kind == .string else { return mismatch(expected: "a JSONPath in a string") }
        let text = value.text.trimmed
        if let known = source.parsedPaths[text] { return known }
        if text.isEmpty { return refused("it is empty: \"$\" is the whole document") }
        if text.hasPrefix("/") { return refused("expected a JSONPath such as \"rates.USD\", not a JSON Pointer") }
        // A bare name may hold any character beyond ASCII, so these would parse and then match nothing.
        let unquoted = text.unicodeScalars.prefix { $0 != "'" && $0 != "\"" }
        if let cause = unquoted.lazy.compactMap({ $0.isASCII ? nil : $0.lookalikeCause }).first {
            return refused(cause)
        }
        do {
            let path = try JSONPath(relaxed: text)
            source.parsedPaths[text] = path
            return path
        } catch {
            return refused("not a JSONPath: \(error)")
        }
    }

    /// An absolute path. A relative one starts from the config file's folder, and `~/` from the user's home.
    func filePath() -> String? {
        guard let path = line(expected: "a path") else { return nil }
        if path.contains("\\") { return refused("a path separates its folders with /, not with backslashes") }
        if path.hasPrefix("/") { return path }
        if path.hasPrefix("~/") {
            guard let home = environmentValue("HOME") else { return refused("HOME is not set, so ~ has no meaning") }
            return home + path.dropFirst()
        }
        return configFolder().map { $0 + "/" + path.dropFirst(path.hasPrefix("./") ? 2 : 0) }
    }

    /// The absolute path of the folder whose config file has this setting.
    func configFolder() -> String? {
        let folder = File.folder(of: source.path)
        guard let absolute = realpath(folder, nil) else { return refused("cannot find the folder \(folder)") }
        defer { free(absolute) }
        return String(cString: absolute)
    }

    func socketPath() -> String? {
        guard let path = filePath() else { return nil }
        let longest = MemoryLayout.size(ofValue: sockaddr_un().sun_path) - 1
        return path.utf8.count <= longest ? path : refused("a socket's path holds \(longest) bytes at most")
    }

    /// The path of a certificate or a key: a plain path, `{ file }` or `{ credential }`.
    func pemFile() -> String? {
        guard let path = value.kind == .table ? referencedFile() : filePath() else { return nil }
        if access(path, R_OK) != 0 { reportUnreadable(SystemError("cannot read \(path)").description) }
        return path
    }

    private func referencedFile() -> String? {
        guard let reference = reference(kinds: ["credential", "file"]) else { return nil }
        return reference.name == "file" ? reference.filePath() : reference.credentialPath()
    }

    func credentialPath() -> String? {
        guard let name = token() else { return nil }
        guard !name.contains("/"), name != ".", name != ".." else {
            return refused("expected a credential's name; for a path, use { file = \"...\" }")
        }
        return Credentials.path(of: name, directory: environmentValue("CREDENTIALS_DIRECTORY"))
    }
}

enum Credentials {
    /// systemd puts the id of a `LoadCredential=pollerd:FOLDER` before the name of each file in that folder.
    static func path(of name: String, directory: String?) -> String {
        let saved = "/etc/pollerd/credentials/\(name)"
        guard let directory else { return saved }
        return ["\(directory)/\(name)", "\(directory)/pollerd_\(name)"].first(where: File.exists) ?? saved
    }
}
