import Documents
import Timekeeping

/// The keys and values of one table, as TOML text.
struct TomlEntries {
    private var entries: [String] = []

    init(_ fill: (inout TomlEntries) -> Void) {
        fill(&self)
    }

    /// A line for each entry.
    var lines: String { entries.joined(separator: "\n") + "\n" }

    /// Leaves out a nil value.
    mutating func add(_ key: String, _ value: (some TomlWritable)?) {
        if let value { entries.append(Self.key(key) + " = " + value.toml) }
    }

    mutating func add(_ other: TomlEntries) {
        entries += other.entries
    }

    static func key(_ name: String) -> String {
        !name.isEmpty && name.utf8.allSatisfy { $0.isNameByte && $0 != UInt8(ascii: ".") } ? name : name.toml
    }
}

protocol TomlWritable {
    var toml: String { get }
}

extension TomlEntries: TomlWritable {
    var toml: String { "{ \(entries.joined(separator: ", ")) }" }
}

extension String: TomlWritable {
    /// TOML has all the escapes that JSON is written with.
    var toml: String { JSON(self).description }
}

extension Int: TomlWritable {
    var toml: String { description }
}

extension Bool: TomlWritable {
    var toml: String { description }
}

extension Number: TomlWritable {
    /// In quotes if it might not fit TOML's 64 bits.
    var toml: String { description.count > 18 ? description.toml : description }
}

extension Duration: TomlWritable {
    var toml: String { brief.toml }
}

extension JSONPath: TomlWritable {
    var toml: String { description.toml }
}

extension Array: TomlWritable where Element: TomlWritable {
    var toml: String { "[\(map(\.toml).joined(separator: ", "))]" }
}

extension Array {
    var nonEmpty: Self? { isEmpty ? nil : self }
}

/// Whether secrets are written out, which is only ever for a digest.
enum Disclosure {
    case masks
    case secrets

    func text(_ secret: Secret) -> String {
        self == .secrets ? "\(secret.isReference) \(secret.reveal())" : Secret.mask
    }

    func url(_ secret: Secret) -> String {
        self == .secrets ? text(secret) : secret.printableURL
    }

    func table(_ values: [NamedSecret]) -> TomlEntries? {
        values.isEmpty ? nil : TomlEntries { table in for item in values { table.add(item.name, text(item.value)) } }
    }
}
