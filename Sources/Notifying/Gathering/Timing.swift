import Config
import Store
import Timekeeping

/// When a sink's events go, and with which others. It is pure: the time is given.
struct Timing {
    /// The oldest event that has yet to be sent.
    struct Waiting {
        let type: EventType
        let time: Timestamp
    }

    enum Step: Equatable {
        case sendAlone
        case gather(Parcel.Kind, due: Timestamp)
        case wait(until: Timestamp)
        /// The wait may end sooner, once no more events of the type can come.
        case waitForOutage(until: Timestamp)
    }

    static let outageWindow = Duration.seconds(60)
    /// A clock that was further ahead than this was wrong, and a digest does not wait for it to catch up.
    private static let toleratedStepBack = Duration.seconds(3600)

    private let timetable: Timetable
    private let gathersOutages: Bool

    init(for sink: SinkConfig) {
        timetable = sink.timetable
        // A longer batch gathers them anyway.
        gathersOutages = sink.isForPeople && (sink.timetable.batch ?? .zero) < Self.outageWindow
    }

    var hasDigest: Bool { timetable.digest != nil }

    /// Nil unless it is quiet now.
    func endOfQuiet(at now: Timestamp) -> Timestamp? { timetable.quietHours?.end(ofHoursAt: now) }

    func nextDigest(after last: Timestamp) -> Timestamp? { timetable.digest?.next(after: last) }

    /// The time of the last digest, or now if that was by a clock which has since been set right.
    func credible(lastDigest: Timestamp, now: Timestamp) -> Timestamp {
        lastDigest - now > Self.toleratedStepBack ? now : lastDigest
    }

    /// For a sink with no digest, outside its quiet hours.
    func step(for event: Waiting, now: Timestamp, isOutageWhole: @autoclosure () -> Bool) -> Step {
        if timetable.quietHours?.overlap(from: event.time, to: now) == true { return .gather(.batch, due: now) }
        if gathersOutages, event.type.isAboutHealth {
            let due = event.time + Self.outageWindow
            if now < due, !isOutageWhole() { return .waitForOutage(until: due) }
            return .gather(event.type == .failed ? .failures : .recoveries, due: min(due, now))
        }
        guard let batch = timetable.batch else { return .sendAlone }
        let due = event.time + batch
        return now < due ? .wait(until: due) : .gather(.batch, due: now)
    }
}
