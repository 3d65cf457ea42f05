import Foundation
import Testing

@testable import Config

/// Loads the configs that users copy. None is ever run.
@Suite struct ShippedConfigTests {
    private static let root = URL(fileURLWithPath: #filePath).resolvingSymlinksInPath()
        .deletingLastPathComponent().deletingLastPathComponent().deletingLastPathComponent().path

    private func files(in folder: String, ending: String) throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: "\(Self.root)/\(folder)").filter { $0.hasSuffix(ending) }
            .map { "\(Self.root)/\(folder)/\($0)" }
    }

    @Test func theDefaultConfigNeedsNoSecret() throws {
        let config = try Configuration.load(path: Self.root + "/config/pollerd.toml", secrets: .required)
        #expect(config.feeds.map(\.recipe.provider.kind) == [.weather, .rates, .music])
        #expect(config.feeds.map { $0.recipe.options.alerts.map(\.name) } == [["frost", "rain"], ["high"], []])
        #expect(config.daemon == DaemonSettings())
        #expect(config.warnings.isEmpty)
    }

    @Test func examplesLoad() throws {
        let paths = try files(in: "config/examples", ending: ".toml")
        #expect(paths.count >= 10)
        for path in paths {
            #expect(try !Configuration.load(path: path, secrets: .warnIfUnreadable).feeds.isEmpty)
        }
    }

    @Test func blocksInTheDocsLoad() throws {
        var count = 0
        for path in try files(in: ".", ending: "README.md") + files(in: "docs", ending: ".md") {
            let lines = try String(contentsOfFile: path, encoding: .utf8).components(separatedBy: "\n")
            for start in lines.indices where lines[start].trimmingCharacters(in: .whitespaces) == "```toml" {
                let block = lines[(start + 1)...].prefix { !$0.contains("```") }.joined(separator: "\n")
                // The padding makes a mistake's line that of the page.
                let text = String(repeating: "\n", count: start + 1) + block
                let found = mistakes { try Configuration.load(text: text, named: path, secrets: .warnIfUnreadable) }
                #expect(found == [])
                count += 1
            }
        }
        #expect(count > 0)
    }
}
