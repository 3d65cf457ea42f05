import Documents
import Feeds
import Timekeeping

/// The entities for the values in a feed's data: one for each number, text and boolean outside lists, and one for the
/// length of each list.
struct DataEntities {
    /// The most values of one feed. Those that its config names come first, then those nearest the top.
    static let most = 64
    private static let deepest = 4

    private(set) var entities: [Entity] = []
    /// The ids of values that are null or missing for now. They stay as they were last announced.
    private(set) var idleIDs: Set<String> = []
    /// Whether the data has more values than `most`.
    private(set) var isCut = false

    private let recipe: Recipe
    private let kind: KindEntities

    init(of data: JSON, recipe: Recipe) {
        self.recipe = recipe
        kind = KindEntities(data: data, recipe: recipe)
        for value in recipe.options.values?.all ?? [] where data[value.name]?.kind != .object {
            add(data[value.name] ?? .null, at: [value.name])
        }
        if data.kind == .object { addMembers(of: data) } else { add(data, at: []) }
        entities += kind.extras.filter { extra in !entities.contains { $0.id == extra.id } }
        idleIDs.formUnion(kind.expectedPaths.map { Entity.id(.data, path: $0) })
    }

    /// Goes through the objects level by level.
    private mutating func addMembers(of data: JSON) {
        var level: [(path: [String], object: JSON)] = [([], data)]
        for _ in 0..<Self.deepest {
            var below: [(path: [String], object: JSON)] = []
            for (path, object) in level {
                for (name, value) in object.eachMember {
                    guard value.kind == .object else {
                        add(value, at: path + [name.plainText])
                        if isCut { return }
                        continue
                    }
                    // Each may hold no value at all, so they need a bound of their own.
                    if below.count < 16 * Self.most { below.append((path + [name.plainText], value)) }
                }
            }
            level = below
        }
    }

    private mutating func add(_ value: JSON, at path: [String]) {
        let id = Entity.id(.data, path: path)
        if kind.leavesOut(path) || idleIDs.contains(id) || entities.contains(where: { $0.id == id }) { return }
        if entities.count + idleIDs.count >= Self.most {
            isCut = true
        } else if let entity = entity(for: value, at: path) {
            entities.append(kind.describing(entity, at: path))
        } else {
            idleIDs.insert(id)
        }
    }

    /// Nil for a null, which does not show what sort of entity it needs.
    private func entity(for value: JSON, at path: [String]) -> Entity? {
        if value.kind == .array {
            let count = value.eachElement.reduce(0) { count, _ in count + 1 }
            return Entity(.data, path: path).named(Entity.name(of: path + ["count"])).showing(number: JSON(count))
        }
        var entity = Entity(.data, path: path)
        if value.kind == .null { return nil }
        if let isOn = value.bool { return entity.showing(isOn: isOn) }
        if let number = measurement(in: value) { return entity.showing(number: number) }
        let text = value.plainText
        guard text.utf8.count < 40, let time = Timestamp(rfc3339: text) else { return entity.showing(text: text) }
        entity.deviceClass = "timestamp"
        return entity.showing(text: time.wholeSeconds)
    }

    /// XML has only text, but elsewhere a text that spells a number may be an id or a version.
    private func measurement(in value: JSON) -> JSON? {
        guard value.kind == .number || recipe.provider.listsShapeData, value.byteCount < 100,
            let number = value.numeric, number.double.isFinite
        else { return nil }
        return JSON(number)
    }
}
