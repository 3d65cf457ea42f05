import Testing
import Timekeeping

@testable import Store

@Suite struct EventIndexTests {
    @Test func theIndexFindsWhatReadingEverythingWould() throws {
        var random = SeededGenerator(state: 3)
        let scratch = try ScratchStore()
        var commit = Commit()
        for number in 0..<9000 {
            let feed = Int.random(in: 0..<200, using: &random) == 0 ? "rare" : ["a", "b"][number % 2]
            let type = Int.random(in: 0..<50, using: &random) == 0 ? EventType.failed : .changed
            // The clock is set back twice.
            commit.events.append(NewEvent(type, feed: feed, time: day(number % 3500), summary: ""))
        }
        var all: [Event] = []
        for start in stride(from: 0, to: 9000, by: 1500) {
            var part = Commit()
            part.events = Array(commit.events[start..<start + 1500])
            all += try scratch.writer.write([part])
        }
        #expect(try scratch.count("SELECT count(DISTINCT block) FROM event_index") == 4)

        for _ in 0..<60 {
            let feeds: [Set<String>?] = [nil, ["rare"], ["a", "rare"], ["absent"]]
            let types: [Set<EventType>?] = [nil, [.failed], [.failed, .changed]]
            let filter = EventFilter(
                feeds: feeds.randomElement(using: &random) ?? nil, types: types.randomElement(using: &random) ?? nil,
                since: Bool.random(using: &random) ? day(.random(in: 0..<3600, using: &random)) : nil)
            let after = Int64.random(in: 0..<9000, using: &random)
            let through = Int64.random(in: after..<10_000, using: &random)
            let limit = Int.random(in: 1...100, using: &random)
            let found = try scratch.store.read { reader throws(StoreError) in
                try reader.events(after: after, through: through, matching: filter, limit: limit, bytes: .max)
            }
            let wanted = all.filter { event in
                event.id > after && event.id <= through
                    && filter.admits(feed: event.feed, type: event.type, time: event.time)
            }
            #expect(found.map(\.id) == wanted.prefix(limit).map(\.id), "\(filter) after \(after)")
        }
    }

    @Test func itGoesOnFromWhereverPruningLeftTheLog() throws {
        let scratch = try ScratchStore(retentionDays: 1)
        try scratch.announce(4500, at: day(0))
        scratch.prune(at: day(5))
        #expect(try scratch.count("SELECT count(*) FROM event_index") == 0)
        let later = try scratch.announce(2000, at: day(5))
        let found = try scratch.store.read { reader throws(StoreError) in
            try reader.events(after: 0, through: .max, matching: EventFilter(feeds: ["a"]), limit: .max, bytes: .max)
        }
        #expect(found.map(\.id) == later)
    }
}
