import Documents
import Platform
import Polling
import Timekeeping

/// The spans of time that the wall clock seems to have skipped between two polls of a feed.
///
/// A clock that comes back into such a span had been ahead, so what it dated meanwhile can be corrected. A clock that
/// goes back to any other time may itself be wrong, and the stored times are left alone.
struct ClockLeaps: Sendable {
    /// How to correct the times that a clock gave while it was ahead.
    struct Correction: Sendable {
        /// The first of the wrong times.
        let start: Timestamp
        let shift: Duration
        let now: Timestamp

        func corrected(_ time: Timestamp) -> Timestamp { time >= start ? min(time - shift, now) : time }
    }

    private struct Leap: Sendable {
        /// Nil for a feed's first poll, which has no earlier time to go by.
        let from: Timestamp?
        let to: Timestamp

        /// How long it is remembered: a clock that has held for longer than it leapt is taken to be right.
        var length: Duration { from.map { to - $0 } ?? .seconds(86400) }
    }

    /// A smaller step of the clock is lived with.
    static let smallest = Duration.seconds(60)
    private static let mostKept = 4

    /// Oldest first.
    private var leaps: [Leap] = []
    /// On the clock that never steps, and so not stored.
    private var lastPollStart: Instant?

    /// Takes note of a poll that began at `start` and ended `now`. `previous` is the feed's latest time before it.
    mutating func notePoll(startedAt start: Instant?, now: Timestamp, previous: Timestamp?) {
        var elapsed = Duration.milliseconds(1)
        if let lastPollStart, let start { elapsed = max(lastPollStart.duration(to: start), elapsed) }
        lastPollStart = start
        if !leaps.isEmpty { leaps.removeAll { now - $0.to > $0.length } }
        let leap = Leap(from: previous.map { $0 + elapsed }, to: now)
        guard leap.length > Self.smallest else { return }
        leaps.append(leap)
        if leaps.count > Self.mostKept, let shortest = leaps.indices.min(by: { leaps[$0].length < leaps[$1].length }) {
            leaps.remove(at: shortest)
        }
    }

    /// Nil unless the clock has come back from a leap.
    func correction(at now: Timestamp, lastPoll: Timestamp?) -> Correction? {
        for leap in leaps where leap.to - now > Self.smallest {
            // Against a feed's first poll it is one reading against another, so a second poll must agree.
            let agreeingPoll = lastPoll.flatMap { leap.to - $0 > Self.smallest ? $0 : nil }
            guard let from = leap.from ?? agreeingPoll, from <= now else { continue }
            return Correction(start: leap.to, shift: leap.to - from, now: now)
        }
        return nil
    }

    /// Forgets the leaps that `correction` has undone.
    mutating func forget(undoneBy correction: Correction) { leaps.removeAll { $0.to >= correction.start } }
}

extension ClockLeaps {
    init(stored: JSON) {
        self.init()
        leaps = (stored.elements ?? []).compactMap { leap in
            Timestamp(stored: leap["to"]).map { Leap(from: Timestamp(stored: leap["from"]), to: $0) }
        }
    }

    /// Nil if there are none.
    var stored: JSON? {
        guard !leaps.isEmpty else { return nil }
        return JSON(array: leaps.map { JSON(object: ["from": $0.from?.stored, "to": $0.to.stored]) })
    }
}
