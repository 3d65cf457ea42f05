import Documents
import HTTP
import Platform

// No message here quotes the value.
extension Setting {
    private static let largestSecret = 1 << 20

    /// A plain string, `{ credential }`, `{ file }` or `{ env }`. `check` vets the text, and may tidy it.
    func secret(check: (String) -> String? = { $0 }) -> Secret? {
        guard value.kind == .table else { return verbatim().flatMap(check).map { Secret($0) } }
        guard let reference = reference(kinds: ["credential", "file", "env"]) else { return nil }
        let text = reference.name == "env" ? variable(named: reference) : file(named: reference)
        // With nothing to check, an empty secret lets the rest of the config be checked.
        guard let text else { return Secret("", isReference: true) }
        return check(text).map { Secret($0, isReference: true) }
    }

    /// A key or a token, where stray space can only have come from pasting.
    func secretLine() -> Secret? {
        secret(check: checkedLine)
    }

    func secretURL() -> Secret? {
        secret(check: checkedURL)
    }

    func checkedURL(_ text: String) -> String? {
        guard let line = checkedLine(text) else { return nil }
        let scheme = line.prefix(8).lowercased()
        guard scheme.hasPrefix("http://") || scheme.hasPrefix("https://") else {
            let lookalike = line.unicodeScalars.first?.lookalikeCause
            return refused(lookalike ?? "a URL here starts with http:// or https://")
        }
        return WebAddress(line) == nil ? refused("not a valid URL: check its host and port") : line
    }

    /// The one member of a table such as `{ file = "PATH" }`.
    func reference(kinds: [String]) -> Setting? {
        guard let members = table(keys: kinds)?.members else { return nil }
        guard members.count == 1 else { return refused("give exactly one of \(kinds.joined(separator: ", "))") }
        return members.first { kinds.contains($0.name) }
    }

    func reportUnreadable(_ cause: String) {
        switch source.secrets {
        case .required: refuse(cause)
        case .warnIfUnreadable: warn(cause)
        }
    }

    private func variable(named reference: Setting) -> String? {
        guard let name = reference.token() else { return nil }
        if name.hasPrefix("$") { return reference.refused("give the variable's name without the $") }
        guard let text = environmentValue(name) else {
            reportUnreadable("the environment variable \(name) is not set")
            return nil
        }
        return secretText(Array(text.utf8), from: name)
    }

    private func file(named reference: Setting) -> String? {
        guard let path = reference.name == "file" ? reference.filePath() : reference.credentialPath() else {
            return nil
        }
        do {
            return secretText(try File.read(path, limit: Self.largestSecret), from: path)
        } catch {
            reportUnreadable(error.description)
            return nil
        }
    }

    private func secretText(_ bytes: [UInt8], from origin: String) -> String? {
        guard var text = try? SavedText.decode(bytes) else { return refused("\(origin) is not UTF-8 text") }
        while text.last == .newline || text.last == .carriageReturn { text.removeLast() }
        return text.isEmpty ? refused("\(origin) is empty") : String(decoding: text, as: UTF8.self)
    }
}
