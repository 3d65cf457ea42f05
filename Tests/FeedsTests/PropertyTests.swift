import Documents
import Testing

@testable import Feeds

/// A document that tests can build, spell and edit without the code under test.
private indirect enum Tree {
    case number(Int)
    case word(String)
    case object([String: Tree])
    case sequence([Tree])
    case keyed([Int: Tree])

    init(depth: Int, using random: inout SeededRandom) {
        let size = random.below(6)
        switch random.below(depth > 0 ? 6 : 2) {
        case 0: self = .number(random.below(4))
        case 1: self = .word(["x", "y"][random.below(2)])
        case 2:
            self = .object(
                Self.table(size) { (["a", "b", "c/", "d~"][random.below(4)], Tree(depth: depth - 1, using: &random)) })
        case 3: self = .keyed(Self.table(size) { (random.below(6), Tree(depth: depth - 1, using: &random)) })
        default: self = .sequence((0..<size).map { _ in Tree(depth: depth - 1, using: &random) })
        }
    }

    private static func table<Key>(_ size: Int, entry: () -> (Key, Tree)) -> [Key: Tree] {
        Dictionary((0..<size).map { _ in entry() }) { first, _ in first }
    }

    func edited(using random: inout SeededRandom) -> Tree {
        if random.below(12) == 0 { return Tree(depth: 2, using: &random) }
        func edit<Key: Comparable>(_ table: [Key: Tree], adding key: Key) -> [Key: Tree] {
            var table = table
            for name in table.keys.sorted() {
                table[name] = random.below(6) == 0 ? nil : table[name]?.edited(using: &random)
            }
            if random.below(3) == 0 { table[key] = Tree(depth: 1, using: &random) }
            return table
        }
        switch self {
        case .number, .word: return self
        case .object(let members): return .object(edit(members, adding: "e"))
        case .keyed(let items): return .keyed(edit(items, adding: 7))
        case .sequence(let items):
            var items = items.filter { _ in random.below(6) > 0 }.map { $0.edited(using: &random) }
            if random.below(2) == 0 { items.insert(Tree(depth: 1, using: &random), at: random.below(items.count + 1)) }
            return .sequence(items)
        }
    }

    /// Keyed items are shuffled only on request, since that makes the JSON unequal.
    func spelled(using random: inout SeededRandom, shufflingItems: Bool = false) -> String {
        func spell(_ tree: Tree) -> String { tree.spelled(using: &random, shufflingItems: shufflingItems) }
        switch self {
        case .number(let value): return ["\(value)", "\(value).0", "\(value * 10)e-1"][random.below(3)]
        case .word(let word): return random.below(2) == 0 ? "\"\(word)\"" : "\"\\u007\(word == "x" ? 8 : 9)\""
        case .sequence(let items): return "[\(items.map(spell).joined(separator: ", "))]"
        case .object(let members):
            let spelled = members.sorted { $0.key < $1.key }.map { "\"\($0)\": \(spell($1))" }
            return "{\(spelled.shuffled(using: &random).joined(separator: ","))}"
        case .keyed(let items):
            let spelled = items.sorted { $0.key < $1.key }.map { spell(.object(["id": .number($0), "v": $1])) }
            return "[\((shufflingItems ? spelled.shuffled(using: &random) : spelled).joined(separator: ","))]"
        }
    }
}

/// Applies one poll's changes as a reader of events would, checking each `old` on the way.
private func applying(_ changes: [(steps: ArraySlice<String>, change: Change)], to value: JSON) throws -> JSON {
    guard let first = changes.first else { return value }
    if first.steps.isEmpty {
        #expect(first.change.old == value)
        return try #require(first.change.new)
    }
    func here(_ op: Change.Op) -> [(step: String, change: Change)] {
        changes.filter { $0.steps.count == 1 && $0.change.op == op }.map { ($0.steps.first ?? "", $0.change) }
    }
    func updated(_ step: String, _ child: JSON) throws -> JSON {
        let below = changes.filter { $0.steps.first == step && ($0.steps.count > 1 || $0.change.op == .changed) }
        return try applying(below.map { ($0.steps.dropFirst(), $0.change) }, to: child)
    }
    let isKeyed = first.steps.first?.hasPrefix("id=") == true
    var entries =
        value.members
        ?? (value.elements ?? []).enumerated().map { (isKeyed ? "id=\($1["id"]?.int ?? -1)" : "\($0)", $1) }
    var arrivals = try here(.added).map { (name: $0.step, value: try #require($0.change.new)) }
    for (step, change) in here(.moved) {
        let position = try #require(entries.firstIndex { Int($0.name) == change.from.map { $0 - 1 } })
        arrivals.append((step, entries.remove(at: position).value))
    }
    for (step, change) in here(.removed) {
        let position = try #require(entries.firstIndex { $0.name == step })
        #expect(entries.remove(at: position).value == change.old)
    }
    for arrival in arrivals.sorted(by: { (Int($0.name) ?? 0) < (Int($1.name) ?? 0) }) {
        entries.insert(arrival, at: Int(arrival.name) ?? 0)
    }
    if value.kind == .object { return JSON(members: try entries.map { ($0.name, try updated($0.name, $0.value)) }) }
    let items = try entries.enumerated().map { try updated(isKeyed ? $1.name : "\($0)", $1.value) }
    return JSON(array: isKeyed ? items.sorted { $0["id"]?.int ?? 0 < $1["id"]?.int ?? 0 } : items)
}

private func applying(_ changes: [Change], to value: JSON) throws -> JSON {
    try applying(changes.map { ((Pointer($0.path)?.tokens ?? [])[...], $0) }, to: value)
}

private func longestCommonLength(_ old: [Int], _ new: [Int]) -> Int {
    var row = [Int](repeating: 0, count: new.count + 1)
    for item in old {
        let above = row
        for column in new.indices {
            row[column + 1] = item == new[column] ? above[column] + 1 : max(row[column], above[column + 1])
        }
    }
    return row[new.count]
}

@Suite struct PropertyTests {
    private func chart(_ ids: [Int]) -> String { JSON(array: ids.map { ["id": JSON($0)] }).description }

    @Test func equalDocumentsInAnySpellingGiveNoChange() throws {
        var random = SeededRandom(seed: 1)
        for _ in 0..<300 {
            let tree = Tree(depth: 3, using: &random)
            let feed = try Watcher(tree.spelled(using: &random, shufflingItems: true))
            #expect(try feed.poll(tree.spelled(using: &random, shufflingItems: true)) == [])
        }
    }

    @Test func applyingTheChangesToTheOldDataGivesTheNew() throws {
        var random = SeededRandom(seed: 2)
        for _ in 0..<500 {
            let tree = Tree(depth: 3, using: &random)
            let feed = try Watcher(tree.spelled(using: &random))
            let old = feed.data
            try feed.poll(tree.edited(using: &random).spelled(using: &random))
            #expect(try applying(feed.verdict.changes, to: old) == feed.data)
        }
    }

    @Test(arguments: [2, 3]) func confirmingEndsOnceTheDataHoldsStill(confirm: Int) throws {
        var random = SeededRandom(seed: 3)
        for _ in 0..<150 {
            var tree = Tree(depth: 3, using: &random)
            let feed = try Watcher(tree.spelled(using: &random), confirm: confirm)
            for _ in 0..<4 {
                tree = tree.edited(using: &random)
                try feed.poll(tree.spelled(using: &random))
            }
            for _ in 1..<confirm { try feed.poll(feed.data.description) }
            #expect(feed.verdict.memory == nil, "\(feed.data)")
        }
    }

    @Test func theNumberOfMovesIsMinimal() throws {
        var random = SeededRandom(seed: 4)
        for _ in 0..<300 {
            let old = Array((0..<14).shuffled(using: &random).prefix(random.below(14)))
            let new = Array((0..<14).shuffled(using: &random).prefix(random.below(14)))
            let feed = try Watcher(chart(old), lists: [ListRule(path: path("$"), ranked: true)])
            try feed.poll(chart(new))
            let changes = feed.verdict.changes
            let moves = changes.count { $0.op == .moved }
            #expect(moves == old.count(where: new.contains) - longestCommonLength(old, new))

            var rebuilt = old.indices.filter { index in !changes.contains { $0.from == index + 1 } }.map { old[$0] }
            for rank in changes.compactMap(\.to).sorted() { rebuilt.insert(new[rank - 1], at: rank - 1) }
            #expect(rebuilt == new)
        }
    }

    @Test func aReportedValueNeverLagsByTheThreshold() throws {
        var random = SeededRandom(seed: 5)
        var prices = [0, 100, 200, 300]
        var told = prices
        func body() -> String {
            JSON(array: prices.indices.shuffled(using: &random).map { ["id": JSON($0), "p": JSON(prices[$0])] })
                .description
        }
        let feed = try Watcher(body(), rules: [Rule(path: path("[*].p"), minChange: .absolute(5))])
        for _ in 0..<500 {
            prices = prices.map { $0 + random.below(7) - 3 }
            try feed.poll(body())
            for change in feed.verdict.changes {
                let id = try #require(prices.indices.first { change.path == "/id=\($0)/p" })
                #expect(change.old?.int == told[id] && abs(told[id] - prices[id]) >= 5)
                told[id] = try #require(change.new?.int)
            }
            let lag = zip(told, prices).map { abs($0 - $1) }.max() ?? 0
            #expect(lag < 5)
        }
    }

    @Test(arguments: [2, 5, 40]) func shortSequencesAlignExactly(alphabet: Int) {
        var random = SeededRandom(seed: 6)
        for _ in 0..<100 {
            let old = (0..<random.below(60)).map { _ in random.below(alphabet) }
            let new = (0..<random.below(60)).map { _ in random.below(alphabet) }
            #expect(alignedCount(old, new) == longestCommonLength(old, new))
        }
    }

    @Test func aSearchOverBudgetStillAlignsMostItems() {
        var random = SeededRandom(seed: 7)
        let old = (0..<4000).map { _ in random.below(2) }
        #expect(alignedCount(old, old.shuffled(using: &random)) > 3000)
    }

    private func alignedCount(_ old: [Int], _ new: [Int]) -> Int {
        let origins = Alignment.origins(Symbols(old: old.map(UInt64.init), new: new.map(UInt64.init)))
        let pairs = zip(origins, new).compactMap { origin, item in origin.map { (origin: $0, item: item) } }
        #expect(pairs.allSatisfy { old[$0.origin] == $0.item })
        #expect(zip(pairs, pairs.dropFirst()).allSatisfy { $0.origin < $1.origin })
        return pairs.count
    }
}

/// A list of records that come, go, move and change, with all that could pass for their key beside it.
private struct Register {
    struct Record {
        let key: Int
        var area: Int
        var level: Int
        var touched: Int
    }

    var records: [Record] = []
    private var clock = 1_800_000_000
    private var nextKey = 5000

    var keys: [Int] { records.map(\.key) }

    mutating func step(size: Int, using random: inout SeededRandom) {
        records.removeAll { _ in random.below(5) == 0 }
        for position in records.indices where random.below(2) == 0 {
            clock += 1
            records[position].level += random.below(7) - 3
            records[position].touched = clock
        }
        for _ in 0..<random.below(size - records.count + 1) {
            clock += 1
            nextKey += 2 + random.below(9)
            let record = Record(key: nextKey, area: random.below(2 * size), level: random.below(50), touched: clock)
            records.insert(record, at: random.below(records.count + 1))
        }
        if random.below(4) == 0 { records.shuffle(using: &random) }
    }

    var body: String {
        let items = records.enumerated().map { row, record -> JSON in
            let properties: JSON = ["area": "Area \(record.area)", "caseNumber": JSON(record.key)]
            return [
                "recordId": JSON(row + 1), "stamp": JSON(record.touched), "level": JSON(record.level),
                "properties": properties,
            ]
        }
        return JSON(array: items).description
    }
}

extension Change {
    fileprivate var caseNumber: Int? { (new ?? old)?["properties"]?["caseNumber"]?.int }
}

@Suite struct InferredKeyPropertyTests {
    @Test(arguments: [1, 2, 5, 40]) func exactlyWhatCameWentAndMovedIsTold(size: Int) throws {
        var random = SeededRandom(seed: 8)
        var register = Register()
        let feed = try Watcher(register.body)
        for _ in 0..<200 {
            let before = register.keys
            let old = feed.data
            register.step(size: size, using: &random)
            try feed.poll(register.body)
            let changes = feed.verdict.changes
            let after = register.keys
            #expect(changes.filter { $0.op == .added }.map(\.caseNumber) == after.filter { !before.contains($0) })
            #expect(changes.filter { $0.op == .removed }.map(\.caseNumber) == before.filter { !after.contains($0) })
            let fewestMoves = before.count(where: after.contains) - longestCommonLength(before, after)
            #expect(changes.count { $0.op == .moved } == fewestMoves)
            #expect(try applying(changes, to: old) == feed.data)
        }
    }

    @Test(arguments: [2, 12]) func aBaselineFollowsItsRecord(size: Int) throws {
        var random = SeededRandom(seed: 9)
        var register = Register()
        let feed = try Watcher(register.body, rules: [Rule(path: path("[*].level"), minChange: .absolute(5))])
        var told: [Int: Int] = [:]
        for _ in 0..<300 {
            register.step(size: size, using: &random)
            try feed.poll(register.body)
            for (index, record) in register.records.enumerated() {
                let change = feed.verdict.changes.first { $0.path == "/\(index)/level" }
                let baseline = told[record.key] ?? record.level
                let isDue = abs(record.level - baseline) >= 5
                #expect(change?.old?.int == (isDue ? baseline : nil))
                told[record.key] = isDue ? record.level : baseline
            }
        }
    }

    @Test func onlyARecordSeenTwiceInARowIsConfirmed() throws {
        var random = SeededRandom(seed: 10)
        var register = Register()
        let feed = try Watcher(register.body, confirm: 2)
        var told: Set<Int> = []
        for _ in 0..<300 {
            let before = Set(register.keys)
            register.step(size: 8, using: &random)
            try feed.poll(register.body)
            let added = feed.verdict.changes.filter { $0.op == .added }.compactMap(\.caseNumber)
            let removed = feed.verdict.changes.filter { $0.op == .removed }.compactMap(\.caseNumber)
            #expect(Set(added) == before.intersection(register.keys).subtracting(told))
            #expect(Set(removed) == told.subtracting(before).subtracting(register.keys))
            told = told.union(added).subtracting(removed)
        }
    }
}
