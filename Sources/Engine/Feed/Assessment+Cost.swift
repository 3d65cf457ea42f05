import Documents
import Feeds

/// What each step of an assessment may cost, which decides where it runs and what room it needs.
extension Assessment {
    var costOfReading: Cost {
        guard case .reply(let reply) = fetched.outcome else { return Cost(bytes: fetched.byteCount) }
        let cost = feed.recipe.costs.reading(reply.body)
        let bySize = Cost(bytes: reply.body.count)
        guard cost.size != .small, bySize.size == .small else { return cost }
        // Most replies are the same as the last, and are not read at all.
        let isRepeat = record.bodyDigest != nil && reply.bodyDigest == record.bodyDigest && !fetched.isNewMessage
        return isRepeat && !feed.recipe.provider.dependsOnClock ? bySize : cost
    }

    /// All that is known before the baseline has been loaded.
    func leastCost(ofComparing data: JSON?) -> Cost {
        Cost(bytes: (data?.byteCount ?? 0) + record.dataBytes)
    }

    func cost(ofComparing data: JSON?, with baseline: Baseline?) -> Cost {
        feed.recipe.costs.comparing([data, baseline?.version.data, baseline?.memory?.json])
    }
}
