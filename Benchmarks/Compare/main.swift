// Times comparisons. Run with: swift run -c release compare-benchmark [ITEMS]...

import Documents
import Feeds
import Timekeeping

/// SplitMix64, so that every run compares the same lists.
struct SeededRandom: RandomNumberGenerator {
    var seed: UInt64 = 1

    mutating func next() -> UInt64 {
        seed &+= 0x9E37_79B9_7F4A_7C15
        let first = (seed ^ (seed >> 30)) &* 0xBF58_476D_1CE4_E5B9
        let second = (first ^ (first >> 27)) &* 0x94D0_49BB_1331_11EB
        return second ^ (second >> 31)
    }
}

/// The best of three timings in seconds, each a mean of `repeats`, and the number of changes.
/// Documents are wrapped afresh for each comparison, as the daemon's are, so indexing them is included.
func measure(_ comparison: Comparison, _ old: JSON, _ new: JSON, repeats: Int = 1) throws -> (Double, changes: Int) {
    let oldBytes = old.bytes
    let newBytes = new.bytes
    let now = Timestamp.now
    var changes = 0
    let timings = try (0..<3).map { _ in
        try ContinuousClock().measure {
            for _ in 0..<repeats {
                let old = JSON(trusted: oldBytes)
                let new = JSON(trusted: newBytes)
                let verdict = try comparison.compare(previous: old, memory: nil, new: new, at: now)
                changes = verdict.events.reduce(0) { $0 + $1.count }
            }
        }
    }
    return ((timings.min() ?? .zero) / .seconds(repeats), changes)
}

func measureLists(of count: Int) throws {
    let ranked = Comparison(lists: [ListRule(path: try JSONPath("$"), ranked: true)])
    let thresholded = Comparison(rules: [Rule(path: try JSONPath("$[*].plays"), minChange: .absolute(5))])
    let song = { (id: Int) -> JSON in ["id": JSON(id), "name": "Song \(id)", "plays": JSON(id % 997)] }
    let outage = { (id: Int) -> JSON in
        [
            "area": "Area \(id % 5000)", "outageNumber": "\(1_600_000 + id)", "homes": JSON(id % 997),
            "started": JSON(1_800_000_000 + id), "street": "\(id) High Street", "status": "Crew on site",
        ]
    }
    let nameless = { (id: Int) -> JSON in ["a": "Item \(id)", "b": "x\(id)y", "c": JSON(id), "d": JSON(id * 7)] }
    let kinds: [(name: String, comparison: Comparison, item: (Int) -> JSON)] = [
        ("keyed", Comparison(), song),
        ("keyed, a rule on each", thresholded, song),
        ("ranked", ranked, song),
        ("keyed, 100 keys shared", Comparison(), { ["id": JSON($0 % 100), "serial": JSON($0)] }),
        ("inferred key", Comparison(), outage),
        ("inferred key, one level down", Comparison(), { ["type": "Feature", "properties": outage($0)] }),
        ("inferred key, no telling name", Comparison(), nameless),
        ("plain", Comparison(), { "line \($0)" }),
        ("plain, 1000 values", Comparison(), { JSON($0 % 1000) }),
        ("plain, 2 values", Comparison(), { JSON($0 % 2) }),
    ]
    var random = SeededRandom()
    let ids = (0..<count).shuffled(using: &random)
    var edited = ids
    for id in count..<count + 10 {
        edited.remove(at: Int.random(in: edited.indices, using: &random))
        edited.insert(id, at: Int.random(in: 0...edited.count, using: &random))
    }
    let edits = [("20 edits", edited), ("shuffled", ids.shuffled(using: &random))]
    for (name, comparison, item) in kinds {
        for (edit, newIDs) in edits {
            let old = JSON(array: ids.lazy.map(item))
            let new = JSON(array: newIDs.lazy.map(item))
            let (seconds, changes) = try measure(comparison, old, new)
            print("\(count) items, \(name), \(edit): \(Int(seconds * 1e3)) ms, \(changes) changes")
        }
    }
}

/// The worst case for inference: very many short lists of records, each of which has changed.
func measureShortLists(of count: Int) throws {
    func document(load: Int) -> JSON {
        let ports: JSON = [["port": "lan", "load": JSON(load)], ["port": "wan", "load": 0]]
        return JSON(array: (0..<count / 2).lazy.map { ["id": JSON($0), "ports": ports] })
    }
    let (seconds, changes) = try measure(Comparison(), document(load: 1), document(load: 2))
    print("\(count) items, inferred key, in lists of two: \(Int(seconds * 1e3)) ms, \(changes) changes")
}

/// The usual changed poll: one field of a 50 KB document, with no rules.
func measureOneField() throws {
    func document(serial: Int, editing edited: Int?) -> JSON {
        let items = (0..<200).map { id -> JSON in
            [
                "id": "\(1_600_000_000 + id)", "name": "The title of song number \(id)", "artist": "Artist \(id)",
                "url": "https://music.example.org/album/the-title-of-song-number-\(id)/\(1_600_000_000 + id)",
                "genres": [["name": "Pop", "code": 14], ["name": "Music", "code": 34]],
                "plays": JSON(id == edited ? 1001 : 1000),
            ]
        }
        return ["items": JSON(array: items), "serial": JSON(serial)]
    }
    let old = document(serial: 1, editing: nil)
    let edits = [("at the top", document(serial: 2, editing: nil)), ("in a list", document(serial: 1, editing: 100))]
    let bytes = old.bytes
    let indexing = ContinuousClock().measure {
        for _ in 0..<2 * 2000 { precondition(JSON(trusted: bytes)["serial"] != nil) }
    }
    print("\(old.byteCount) bytes, indexing two documents: \(Int(indexing / .microseconds(2000))) µs")
    for (place, new) in edits {
        let (seconds, changes) = try measure(Comparison(), old, new, repeats: 2000)
        print("\(old.byteCount) bytes, one field \(place): \(Int(seconds * 1e6)) µs, \(changes) change")
    }
}

let sizes = CommandLine.arguments.dropFirst().compactMap { Int($0) }.filter { $0 > 0 }
try measureOneField()
for count in sizes.isEmpty ? [100_000, 1_000_000] : sizes {
    try measureLists(of: count)
    try measureShortLists(of: count)
}
