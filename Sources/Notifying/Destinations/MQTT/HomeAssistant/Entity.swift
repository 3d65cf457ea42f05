import Documents

/// One thing that Home Assistant shows of a feed, with its present state.
struct Entity: Sendable {
    enum Platform: String, CaseIterable {
        case sensor
        case binarySensor = "binary_sensor"
    }

    /// What it stands for. It is the start of the entity's id.
    enum Role: String {
        /// A value in the feed's data.
        case data
        case headline
        case alert
        /// The feed's health.
        case feed

        /// An alert and the feed's health are worth knowing even while the data is stale.
        var needsFreshData: Bool { self == .data || self == .headline }
    }

    /// Home Assistant refuses a longer state.
    private static let longestState = 255
    private static let longestName = 80

    let role: Role
    /// Unique within the feed, and safe in a topic and in a template.
    let id: String
    private(set) var name: String
    private(set) var platform = Platform.sensor
    /// Null is shown as unknown.
    private(set) var state = JSON.null
    var deviceClass: String?
    var unit: String?
    var stateClass: String?

    init(_ role: Role, path: [String]) {
        self.role = role
        id = Self.id(role, path: path)
        name = Self.name(of: path).cut(to: Self.longestName)
    }

    static func id(_ role: Role, path: [String]) -> String { slug([role.rawValue] + path) }

    /// `["wind", "top_speed"]` gives `Wind top speed`.
    static func name(of path: [String]) -> String {
        let words = path.flatMap { $0.unicodeScalars.prefix(longestName).split { $0 == "_" || $0 == "-" } }
        let text = words.map(String.init).joined(separator: " ")
        return text.trimmed.isEmpty ? "Value" : text.prefix(1).uppercased() + text.dropFirst()
    }

    func named(_ name: String) -> Entity {
        var entity = self
        entity.name = name.cut(to: Self.longestName)
        return entity
    }

    func showing(isOn: Bool) -> Entity {
        var entity = self
        entity.platform = .binarySensor
        entity.state = isOn ? "ON" : "OFF"
        return entity
    }

    func showing(text: String?) -> Entity {
        var entity = self
        entity.state = text.map { JSON($0.cut(to: Self.longestState)) } ?? .null
        return entity
    }

    /// As a measurement, Home Assistant plots it and keeps its statistics.
    func showing(number: JSON?) -> Entity {
        var entity = self
        entity.state = number ?? .null
        entity.stateClass = "measurement"
        return entity
    }
}

/// Joins the parts into an id of letters, digits, `_` and `-`, which is all that Home Assistant allows in one.
///
/// Where that loses anything, a digest of the parts follows, so that different parts give different ids.
func slug(_ parts: [String]) -> String {
    let longest = 64
    let plainParts = parts.map { part in
        String(decoding: part.utf8.prefix(longest).map { $0.isLetterOrDigit ? $0 : UInt8(ascii: "_") }, as: UTF8.self)
    }
    let joined = plainParts.joined(separator: "-")
    if plainParts == parts, joined.utf8.count <= longest { return joined }
    let digest = Digest(of: JSON(array: parts.map { JSON($0) }).bytes)
    return "\(joined.prefix(longest))-\(digest.description.prefix(8))"
}

extension UInt8 {
    fileprivate var isLetterOrDigit: Bool {
        let character = Character(Unicode.Scalar(self))
        return character.isASCII && (character.isLetter || character.isNumber)
    }
}

extension String {
    /// As one printable line of at most so many Unicode scalars.
    fileprivate func cut(to limit: Int) -> String {
        let head = String(unicodeScalars.prefix(limit + 1))
        let line = head.printable.unicodeScalars
        let fits = head.unicodeScalars.count <= limit && line.count <= limit
        return fits ? String(line) : String(line.prefix(limit - 1)) + "…"
    }
}
