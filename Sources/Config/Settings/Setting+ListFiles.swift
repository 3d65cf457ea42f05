import Documents
import Platform

extension Setting {
    private static let largestListFile = 16 << 20

    /// The items of `{ file = "PATH" }`: the file's lines, but for blank ones and comments. Nil for any other value.
    var itemsInFile: [Setting]? {
        guard value.kind == .table, value.children.count == 1, let reference = member(named: "file") else { return nil }
        guard let path = reference.filePath(), let lines = lines(in: path) else { return [] }
        let fileName = path.split(separator: "/").last ?? ""
        let items = lines.enumerated().compactMap { index, line -> Setting? in
            // `#1 Hits` is a name.
            if line.isEmpty || line == "#" || line.hasPrefix("# ") { return nil }
            return Setting(
                name: "\(name) (\(fileName):\(index + 1))", value: reference.value.replaced(by: line), source: source)
        }
        if items.isEmpty { refuse("\(path) lists nothing") }
        return items
    }

    private func lines(in path: String) -> [String]? {
        if let known = source.context.listFiles[path] { return known }
        let bytes: [UInt8]
        do {
            bytes = try File.read(path, limit: Self.largestListFile)
        } catch {
            return refused(error.description)
        }
        guard let text = try? SavedText.decode(bytes) else { return refused("\(path) is not UTF-8 text") }
        let lines = String(decoding: text, as: UTF8.self).split(
            omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        source.context.listFiles[path] = lines.map { String($0).trimmed }
        return source.context.listFiles[path]
    }
}
