import Documents
import Foundation
import Testing

/// Runs the JSONPath Compliance Test Suite, if JSONPATH_CTS names its cts.json.
struct JSONPathComplianceTests {
    private static let file = ProcessInfo.processInfo.environment["JSONPATH_CTS"]

    @Test(.enabled(if: file != nil))
    func passesTheSuite() throws {
        let data = try Data(contentsOf: URL(filePath: try #require(Self.file)))
        let cases = try #require(try JSON(parsing: Array(data))["tests"]?.elements)
        try #require(!cases.isEmpty)
        for test in cases { #expect(try passes(test), "\(test["name"] ?? test)") }
    }

    private func passes(_ test: JSON) throws -> Bool {
        let selector = try #require(test["selector"]?.string)
        guard let path = try? JSONPath(selector) else { return test["invalid_selector"] == true }
        guard let document = test["document"] else { return false }
        let values = JSON(array: try path.values(in: document))
        let locations = JSON(array: try path.locations(in: document).map(normalized))
        guard let results = test["results"]?.elements, let paths = test["results_paths"]?.elements else {
            return values == test["result"] && locations == test["result_paths"]
        }
        return zip(results, paths).contains { $0 == values && $1 == locations }
    }

    private func normalized(_ steps: [Step]) -> JSON {
        let segments = steps.map { step in
            switch step {
            case .index(let index):
                return "[\(index)]"
            case .member(let name):
                let escaped = String(JSON(name).description.unicodeScalars.dropFirst().dropLast())
                let requoted = escaped.replacing("\\\"", with: "\"").replacing("'", with: "\\'")
                return "['\(requoted.replacing("\\u007f", with: "\u{7F}"))']"
            }
        }
        return JSON("$" + segments.joined())
    }
}
