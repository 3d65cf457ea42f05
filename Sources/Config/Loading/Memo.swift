import Documents

/// Remembers what some keys of a table were read as. Generated feeds repeat themselves, so this saves most of the
/// reading, and they share one copy of the result.
final class Memo<Value> {
    private let keys: Set<String>
    private var known: [Digest: Value] = [:]

    /// `keys` are all that the reading looks at.
    init(keys: [String]) {
        self.keys = Set(keys)
    }

    func value(for table: Table, read: () -> Value) -> Value {
        var content: [UInt8] = []
        content.reserveCapacity(256)
        // The same relative path is another file in another folder.
        content += table.setting.source.folder.utf8
        for member in table.members where keys.contains(member.name) {
            // What a default may leave out is a mistake in a feed's own key.
            content.append(member.isDefault ? 1 : 0)
            member.value.appendContent(to: &content)
        }
        let digest = Digest(of: content)
        if let value = known[digest] { return value }

        let source = table.setting.source
        let warningCount = source.warnings.count
        let idleCount = source.context.idleDefaults.count
        let value = read()
        guard source.context.idleDefaults.count == idleCount else { return value }
        // Each mistake and warning has to be found again at every place where it is written.
        if source.mistakes.isEmpty && source.warnings.count == warningCount { known[digest] = value }
        return value
    }
}
