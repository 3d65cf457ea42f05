import Documents
import Timekeeping

/// What a feed's alerts make of one version of its data.
///
/// It has an answer for a fresh feed and one for a stale feed. So time can pass, and polls can fail, with no need to
/// look at the data again.
package struct AlertFindings: Sendable {
    /// Each is nil if its condition lacks a value.
    struct Truths: Sendable {
        var when: Bool?
        var until: Bool?
    }

    struct Finding: Sendable {
        let alert: Alert
        let whenFresh: Truths
        let whenStale: Truths
        /// What it says. Nil if it cannot be told for this data.
        let text: String?
    }

    private(set) var each: [Finding] = []
    package private(set) var warnings: [String] = []
    private let madeAt: Timestamp
    /// When a value leaves the time of a `past`.
    package let expiry: Timestamp?

    /// `data` is nil for a feed that has none, where only `stale()` can be true.
    package init(of alerts: [Alert], in data: JSON?, past: Past, at now: Timestamp) {
        madeAt = now
        expiry = past.nextLoss(among: alerts.flatMap(\.recalls), after: now)
        let context = Documents.Expression.Context(past: past, now: now)
        for alert in alerts { each.append(find(alert, in: data ?? .null, context: context)) }
        if data == nil { warnings = [] }
    }

    /// Whether the same data would give the same findings.
    package func hold(at now: Timestamp) -> Bool {
        guard let expiry else { return true }
        return (madeAt..<expiry).contains(now)
    }

    private mutating func find(_ alert: Alert, in data: JSON, context: Documents.Expression.Context) -> Finding {
        let fresh = truths(of: alert, in: data, context: context)
        var stale = fresh
        if alert.usesStaleness {
            var staleContext = context
            staleContext.isStale = true
            stale = truths(of: alert, in: data, context: staleContext)
        }
        let mayBeTold = fresh.when == true || stale.when == true || alert.repeatEvery != nil
        let text = mayBeTold ? text(of: alert, for: data) : nil
        return Finding(alert: alert, whenFresh: fresh, whenStale: stale, text: text)
    }

    private mutating func truths(of alert: Alert, in data: JSON, context: Documents.Expression.Context) -> Truths {
        Truths(
            when: truth(of: alert.when, in: data, context: context, for: alert),
            until: alert.until.flatMap { truth(of: $0, in: data, context: context, for: alert) })
    }

    /// A condition that is too costly lacks its value. The data is good all the same, so the poll does not fail.
    private mutating func truth(
        of condition: Documents.Expression, in data: JSON, context: Documents.Expression.Context, for alert: Alert
    ) -> Bool? {
        do {
            let outcome = try condition.value(in: data, context: context)
            for warning in outcome.warnings { warn(warning, about: alert) }
            return outcome.value?.bool
        } catch {
            warn(error.message, about: alert)
            return nil
        }
    }

    /// With no `say`, it is the alert's name and its condition.
    private mutating func text(of alert: Alert, for data: JSON) -> String {
        guard let say = alert.say else { return "\(alert.name) (\(alert.when.text))".line(of: Summary.limit) }
        let mayBeLacking = alert.repeatEvery != nil || alert.usesStaleness
        for field in say.fields where !mayBeLacking && (try? field.find(in: data)) == nil {
            warn("say: the path \(field.text.printable) matches nothing", about: alert)
        }
        return say.text(for: data).line(of: Summary.limit)
    }

    private mutating func warn(_ cause: String, about alert: Alert) {
        let warning = "alert \(alert.name): \(cause)"
        if !warnings.contains(warning) { warnings.append(warning) }
    }
}
