import Feeds

let reader = try ProviderReader("json", rules: [Rule(path: JSONPath("$.views"), quiet: true)])
let before: JSON = ["price": 1, "views": 1]
let after = try reader.read(#"{"price": 2, "views": 2}"#.utf8).data
let verdict = try reader.comparison.compare(previous: before, memory: nil, new: after, at: Timestamp.now)
for change in verdict.changes { print(change.path) }
