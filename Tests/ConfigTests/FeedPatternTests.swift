import Config
import Testing

@Suite struct FeedPatternTests {
    private static let names = ["chart", "chart-fr", "chart-us", "chart.old", "paris", "room-1", "room-12"]

    @Test(arguments: [
        ("chart", ["chart"]), ("chart-*", ["chart-fr", "chart-us"]), ("*-us", ["chart-us"]), ("room-?", ["room-1"]),
        ("chart-[a-g]r", ["chart-fr"]), ("*", names), ("Paris", []), ("z*", []), ("chart-[", []),
    ])
    func aPatternMatchesAsTheShellDoes(text: String, expected: [String]) {
        let pattern = FeedPattern(text)
        #expect(Self.names.filter(pattern.matches) == expected)
        #expect(pattern.matches(inSorted: Self.names) == expected)
    }
}
