import Documents
import Testing
import Timekeeping

@testable import Feeds

let noon = Timestamp(milliseconds: 1_800_014_400_000)

func json(_ text: String) throws -> JSON { try JSON(parsing: text) }
func path(_ text: String) throws -> JSONPath { try JSONPath(relaxed: text) }
func number(_ text: String) throws -> Number { try #require(Number(text)) }

func recipe(_ provider: String, _ configure: (inout FeedOptions) throws -> Void = { _ in }) throws -> Recipe {
    var options = FeedOptions()
    try configure(&options)
    return Recipe(provider: try #require(Providers.named(provider)), options: options)
}

extension FeedOptions {
    var weather: WeatherOptions {
        get { self[WeatherOptions.self] }
        set { ofKind = newValue }
    }

    var rates: RatesOptions {
        get { self[RatesOptions.self] }
        set { ofKind = newValue }
    }

    var music: MusicOptions {
        get { self[MusicOptions.self] }
        set { ofKind = newValue }
    }

    var document: DocumentOptions {
        get { self[DocumentOptions.self] }
        set { ofKind = newValue }
    }
}

func reply(_ body: String, status: Int = 200, at time: Timestamp = noon) -> Reply {
    Reply(status: status, body: Array(body.utf8), receivedAt: time)
}

extension Recipe {
    func data(_ body: String, status: Int = 200) throws -> JSON { try read(reply(body, status: status)).data }

    func failure(_ body: String, status: Int = 200) -> PollError? {
        do {
            _ = try read(reply(body, status: status))
            return nil
        } catch {
            return error
        }
    }

    func query(at coordinates: Coordinates? = nil) -> [String: String] {
        Dictionary(uniqueKeysWithValues: endpoint(url: nil, at: coordinates).query)
    }
}

/// Polls in turn as the daemon does, keeping only the bytes that it would store.
final class Watcher {
    var recipe: Recipe
    var time = noon
    private(set) var data: JSON
    private(set) var verdict: Verdict

    init(_ recipe: Recipe, first: String) throws {
        self.recipe = recipe
        data = try recipe.data(first)
        verdict = recipe.begin(with: data, at: time)
    }

    convenience init(_ first: String, lists: [ListRule] = [], rules: [Rule] = [], confirm: Int = 1) throws {
        let recipe = try FeedsTests.recipe("json") {
            $0.lists = lists
            $0.rules = rules
            $0.confirm = confirm
        }
        try self.init(recipe, first: first)
    }

    func edit(_ change: (inout FeedOptions) throws -> Void) rethrows {
        var options = recipe.options
        try change(&options)
        recipe = Recipe(provider: recipe.provider, options: options)
    }

    /// The poll's changes, each as a short line.
    @discardableResult
    func poll(_ body: String) throws -> [String] {
        let new = try recipe.data(body)
        let memory = verdict.memory.map { JSON(trusted: $0.bytes) }
        verdict = try recipe.compare(previous: data, memory: memory, new: new, at: time)
        data = new
        return verdict.changes.map(\.line)
    }

    func summary(after body: String) throws -> String {
        try poll(body)
        return recipe.summary(feed: "it", changes: verdict.changes, data: data)
    }
}

extension Change {
    var line: String {
        let ranks = (from.map { " from \($0)" } ?? "") + (to.map { " to \($0)" } ?? "")
        let values = " \(old?.description ?? "") \(new?.description ?? "")"
        switch op {
        case .changed: return "changed \(path)\(values)"
        case .crossed: return "crossed \(path) \(direction?.rawValue ?? "") \(level ?? 0)\(values)"
        case .added, .removed, .moved: return "\(op.rawValue) \(path)\(ranks)"
        }
    }
}

/// A list with an item `{"id": …}` for each letter.
func items(_ letters: String) -> String {
    JSON(array: letters.map { JSON(object: ["id": JSON(String($0))]) }).description
}

/// SplitMix64.
struct SeededRandom: RandomNumberGenerator {
    var seed: UInt64

    mutating func next() -> UInt64 {
        seed &+= 0x9E37_79B9_7F4A_7C15
        let first = (seed ^ (seed >> 30)) &* 0xBF58_476D_1CE4_E5B9
        let second = (first ^ (first >> 27)) &* 0x94D0_49BB_1331_11EB
        return second ^ (second >> 31)
    }

    mutating func below(_ limit: Int) -> Int { Int.random(in: 0..<limit, using: &self) }
}
