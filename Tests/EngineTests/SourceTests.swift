import Config
import Documents
import Engine
import Feeds
import Polling
import Store
import Testing
import Timekeeping

/// The engine with a source that is not HTTP.
@Suite struct SourceTests {
    /// Gives the lines of a log, one at each poll, and keeps its place in the checkpoint.
    private final class LineSource: Source, SourceFactory {
        var lines: [String] = []

        func fetch(after previous: PreviousPolls, done: @escaping (Fetched) -> Void) -> (any Cancellable)? {
            let number = previous.checkpoint["line"]?.int ?? 0
            guard number < lines.count else {
                done(Fetched(.unchanged))
                return nil
            }
            var fetched = Fetched(.reply(Reply(status: 200, body: Array(lines[number].utf8), receivedAt: Rig.epoch)))
            var checkpoint = Checkpoint()
            checkpoint["line"] = JSON(number + 1)
            fetched.checkpoint = checkpoint
            done(fetched)
            return nil
        }

        func apply(_ configuration: Configuration) -> Bool { false }

        func source(for feed: FeedConfig, isEdited: Bool) -> any Source { self }
    }

    @Test func aCheckpointSurvivesACrashAndMovesOnlyWithAGoodPoll() throws {
        let source = LineSource()
        source.lines = ["1", "2", "{"]
        let rig = try Rig(feed(#"every = "1m""#), sources: source)
        rig.advance(by: .minutes(10))
        #expect(rig.overview()["error"]?["kind"] == "parse")

        source.lines[2] = "3"
        try rig.restart()
        rig.advance(by: .hours(2))
        let events = try rig.events()
        #expect(events.map(\.type) == [.initial, .changed, .failed, .recovered, .changed])
        #expect(events.compactMap { $0.json["changes"]?[0]?["new"] } == [2, 3])
    }

    @Test func aResetEmptiesTheCheckpoint() throws {
        let source = LineSource()
        source.lines = ["1"]
        let rig = try Rig(feed(#"every = "1m""#), sources: source)
        rig.advance(by: .minutes(10))
        rig.reset()
        rig.advance(by: .minutes(10))
        #expect(try rig.events().map { $0.json["data"] } == [1, 1])
    }
}
