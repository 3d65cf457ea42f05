import Documents
import Timekeeping

/// A way of reading replies. A release that makes other data of the same reply adds one, and its provider keeps the
/// earlier way too. That lets the first poll after an upgrade tell what the server changed from what is only read better.
///
/// The numbers are stored with each feed.
package enum Edition: Int, Comparable, Sendable {
    case first = 1
    /// News feeds: a date is right or absent, and `media:`, `itunes:` and `dc:` elements fill in for missing text.
    case second
    /// Charts: items have `peak` and `entered`.
    case third

    package static let latest = third

    package static func < (left: Edition, right: Edition) -> Bool { left.rawValue < right.rawValue }
}

extension Recipe {
    /// The data that an earlier edition makes of the replies behind `reading`.
    package func reread(_ reading: Reading, as edition: Edition) throws(PollError) -> JSON {
        var replies = reading.replies
        for index in replies.indices { replies[index].edition = edition }
        if replies.count == 1 { return try read(replies[0]).data }
        return try join(pages: replies.map(read(page:))).data
    }

    /// Like `compare`, where `previous` and `memory` come from an earlier edition, which reads `new` as `asReadBefore`.
    package func compare(
        previous: JSON, memory: JSON?, new: JSON, asReadBefore: JSON, at time: Timestamp,
        departures: [Int: KnownDepartures]? = nil
    ) throws(PollError) -> Verdict {
        let scope = try comparison.match(in: asReadBefore).scope
        func upgraded(_ stored: JSON) -> JSON { stored.upgraded(from: asReadBefore, to: new, in: scope) ?? stored }
        var before = memory.map(Memory.init(json:)) ?? Memory()
        before.reported = before.reported.map(upgraded)
        before.note?.forgetStories()
        var verdict = try compare(
            previous: upgraded(previous), memory: before.json, new: new, at: time, departures: departures)
        // An item that has just left was not in the reply, so it could not be read anew.
        let after = verdict.memory.map(Memory.init(json:))
        after?.note?.forgetStories()
        verdict.memory = after?.json
        return verdict
    }
}

extension Note {
    /// Keeps only the ids and titles of the items that left a window, so that reading one better is no change to it.
    fileprivate func forgetStories() {
        gone = gone.mapValues { departures in departures.map { Departure(time: $0.time, story: $0.story?.partial) } }
        if let window { window.header.partialThrough = window.header.latest }
        for child in children.values { child.forgetStories() }
    }
}
