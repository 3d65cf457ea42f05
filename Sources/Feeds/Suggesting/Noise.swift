import Documents

/// What a changing value may be, if it is no news.
enum Noise {
    /// Its name says that it is when the data was made or touched.
    case clock
    /// A time that may be either that or news. Only one that moves on at nearly every poll is noise.
    case time
    /// How long the server took to answer, or has been up.
    case timing
    case requestID
    case rowNumber

    /// A time that has one of these in its name is what the data is about.
    private static let newsWords: Set<String> = [
        "est", "estimated", "eta", "etr", "etor", "expected", "next", "due", "expires", "expiry", "expiration", "until",
        "start", "end", "deadline", "scheduled", "published", "released", "release", "departure", "arrival", "created",
        "sunrise", "sunset", "from", "to", "restore", "restoration", "latest",
    ]

    /// With their words run together and no unit. A `latency` or a `duration` is often what a feed is watched for.
    private static let timingNames: Set<String> = [
        "took", "timetaken", "elapsed", "elapsedtime", "timeelapsed", "generationtime", "gentime", "qtime", "querytime",
        "searchtime", "executiontime", "exectime", "processingtime", "rendertime",
    ]
    private static let unitWords: Set<String> = [
        "in", "s", "sec", "secs", "seconds", "ms", "millis", "milliseconds", "us", "ns",
    ]

    /// What one change at a member of that name looks like. Nil for news.
    init?(_ change: Change, name: String) {
        guard change.op == .changed, let old = change.old, let new = change.new else { return nil }
        guard let before = ValueHint(old), let after = ValueHint(new) else { return nil }
        let hint = NameHint(name)
        let words = NameHint.words(in: name)
        if Self.isTiming(words, from: old, to: new) {
            self = .timing
        } else if hint == .requestID {
            self = .requestID
        } else if hint.mayNumberRows {
            guard before == .whole, after == .whole else { return nil }
            self = .rowNumber
        } else {
            // A count can be as large as the seconds since 1970, so a number needs a time's name too.
            let isNamedTime = hint == .clock || hint == .time || words == ["t"]
            let isTime = (before == .time && after == .time) || (isNamedTime && old.isEpochTime && new.isEpochTime)
            guard isTime, !words.contains(where: Self.newsWords.contains) else { return nil }
            let isBuildDate = words == ["last", "build", "date"]
            // "last_earthquake" is when something happened.
            guard hint == .clock || isBuildDate || words.first != "last" else { return nil }
            self = hint == .clock || isBuildDate ? .clock : .time
        }
    }

    private static func isTiming(_ words: [String], from old: JSON, to new: JSON) -> Bool {
        guard let before = old.numeric, let after = new.numeric else { return false }
        let name = words.filter { !unitWords.contains($0) }.joined()
        // An uptime that falls tells of a restart, or is a percentage.
        let isUptime = name == "uptime" || words.contains("uptime")
        return isUptime ? after > before : timingNames.contains(name)
    }
}

extension NameHint {
    var mayNumberRows: Bool { self == .id || self == .numeral || self == .rowID }
}

extension JSON {
    /// Whether it could be a time from 2001 to 2096, in seconds or in thousandths, millionths or billionths of one.
    fileprivate var isEpochTime: Bool {
        guard byteCount < 40, let value = numeric?.double else { return false }
        return [1e9, 1e12, 1e15, 1e18].contains { ($0..<4 * $0).contains(value) }
    }
}

extension [Change] {
    /// Whether these changes, which are one event's, are all timestamps, timings or request ids.
    ///
    /// It is only a hint that `Suggestions` may find something: one event cannot show what is noise.
    package var looksLikeNoise: Bool {
        !isEmpty
            && allSatisfy { change in
                guard let name = Pointer(change.path)?.tokens.last(where: { $0 != "#text" }) else { return false }
                let noise = Noise(change, name: name)
                guard noise == .time else { return noise == .clock || noise == .timing || noise == .requestID }
                return ["t", "time", "timestamp", "servertime"].contains(NameHint.words(in: name).joined())
            }
    }
}
