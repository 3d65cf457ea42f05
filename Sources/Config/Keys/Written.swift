import Documents

/// A key's value on its way out: to `check --print`, to a fingerprint or to a stored digest.
enum Written {
    typealias Member = (name: String, value: Written)

    case text(String)
    case integer(Int)
    case number(Number)
    case boolean(Bool)
    case path(JSONPath)
    /// `shown` gives as much of it as may be printed.
    case secret(Secret, shown: (Secret) -> String)
    case list([Written])
    case table([Member])

    /// Whether secrets are written out, which is only ever for a fingerprint.
    enum Disclosure {
        case masks
        case secrets
    }

    static func masked(_ secret: Secret) -> Written {
        .secret(secret) { _ in Secret.mask }
    }

    // MARK: As TOML

    func toml(showing disclosure: Disclosure) -> String {
        switch self {
        case .text(let text):
            return Self.quoted(text)
        case .integer(let integer):
            return integer.description
        case .number(let number):
            let mightOverflowTOML = number.description.count > 18
            return mightOverflowTOML ? Self.quoted(number.description) : number.description
        case .boolean(let flag):
            return flag.description
        case .path(let path):
            return Self.quoted(path.description)
        case .secret(let secret, let shown):
            return Self.quoted(disclosure == .masks ? shown(secret) : "\(secret.isReference) \(secret.reveal())")
        case .list(let items):
            return "[\(items.map { $0.toml(showing: disclosure) }.joined(separator: ", "))]"
        case .table(let members):
            return "{ \(members.map { Self.assignment($0, showing: disclosure) }.joined(separator: ", ")) }"
        }
    }

    /// The body of a table, with a line for each member.
    static func lines(_ members: [Member], showing disclosure: Disclosure) -> String {
        var text = ""
        for member in members {
            text += assignment(member, showing: disclosure)
            text += "\n"
        }
        return text
    }

    /// A key's name, in quotes if it needs them.
    static func key(_ name: String) -> String {
        let isBare = !name.isEmpty && name.utf8.allSatisfy { $0.isNameByte && $0 != UInt8(ascii: ".") }
        return isBare ? name : quoted(name)
    }

    private static func assignment(_ member: Member, showing disclosure: Disclosure) -> String {
        key(member.name) + " = " + member.value.toml(showing: disclosure)
    }

    /// TOML has all the escapes that JSON is written with.
    private static func quoted(_ text: String) -> String { JSON(text).description }

    // MARK: In a stored digest

    /// Its scalars in order, each in the one spelling that all ways of writing it share. A released format.
    var storedSpellings: [String] {
        switch self {
        case .text(let text): [text]
        case .integer(let integer): [integer.description]
        case .number(let number): [number.description]
        case .boolean(let flag): [flag.description]
        case .path(let path): [path.normalSpelling]
        case .secret(let secret, _): [secret.storedSpelling]
        case .list(let items): items.flatMap(\.storedSpellings)
        case .table(let members): members.flatMap { [$0.name] + $0.value.storedSpellings }
        }
    }
}

extension Secret {
    /// The content of a reference is left out, so that rotating it starts no feed afresh.
    var storedSpelling: String { isReference ? "" : "=" + reveal() }
}
