import Foundation
import Testing

@testable import Config

/// The start of a feed that needs nothing more. What is added to it begins on line 4.
let jsonFeed = "[feeds.it]\nprovider = \"json\"\nurl = \"https://example.org/data\"\n"

func load(_ text: String) throws -> Configuration {
    try Configuration.load(text: text, named: "c.toml")
}

func feed(_ keys: String) throws -> FeedConfig {
    try #require(try load(jsonFeed + keys).feeds.first)
}

func mistakes(_ text: String) -> [String] {
    mistakes { try load(text) }
}

func mistakes(in loading: () throws -> Configuration) -> [String] {
    do {
        _ = try loading()
        return []
    } catch {
        return (error as? ConfigErrors)?.mistakes.map(\.description) ?? ["\(error)"]
    }
}

func expectOneMistake(_ text: String, saying cause: String, sourceLocation: SourceLocation = #_sourceLocation) {
    let found = mistakes(text)
    #expect(found.count == 1 && found[0].contains(cause), "\(found)", sourceLocation: sourceLocation)
}

/// A scratch folder that lasts as long as this object.
final class Folder {
    let path = FileManager.default.temporaryDirectory.appendingPathComponent("config-\(UUID())").path

    deinit { try? FileManager.default.removeItem(atPath: path) }

    @discardableResult
    func write(_ name: String, _ bytes: some Sequence<UInt8>) throws -> String {
        let url = URL(fileURLWithPath: path).appendingPathComponent(name)
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(bytes).write(to: url)
        return url.path
    }

    func load(_ bytes: some Sequence<UInt8>, secrets: SecretPolicy = .required) throws -> Configuration {
        try Configuration.load(path: write("pollerd.toml", bytes), secrets: secrets)
    }
}
