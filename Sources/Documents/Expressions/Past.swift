import Timekeeping

/// One use of `past(PATH, SPAN)`.
package struct Recall: Sendable, Equatable {
    /// As it was written.
    package let path: String
    package let span: Duration
    let query: Query
    /// How many slots the query may use.
    let pathCount: Int

    /// The member of the data that the path starts with, if it starts with a name.
    package var rootMember: String? { query.segments.first?.name }

    package static func == (a: Recall, b: Recall) -> Bool { a.span == b.span && a.path.hasSameBytes(as: b.path) }
}

/// What a feed's expressions recall of its earlier data. It is built once from the history, and then kept up.
package struct Past: Sendable {
    private var recalls: [Recall] = []
    private var trails: [Trail] = []

    let readsElements: Bool

    /// `readsElements` says that the feed's data is made from XML.
    package init(for wanted: [Recall] = [], readsElements: Bool = false) {
        self.readsElements = readsElements
        for recall in wanted where !recalls.contains(recall) {
            recalls.append(recall)
            trails.append(Trail())
        }
    }

    subscript(recall: Recall) -> Trail { recalls.firstIndex(of: recall).map { trails[$0] } ?? Trail() }

    /// Takes the data that holds from `time` on, for the paths that `isWanted`.
    package mutating func note(_ data: JSON, at time: Timestamp, where isWanted: (Recall) -> Bool = { _ in true }) {
        // Without the trails, so that they are not shared while they grow.
        let context = Expression.Context(past: Past(readsElements: readsElements), now: time)
        for (index, recall) in recalls.enumerated() where isWanted(recall) {
            var evaluator = PathEvaluator(root: data)
            evaluator.run = ExpressionRun(pathCount: recall.pathCount, context: context)
            // A path that is too costly has no value. The expression that holds it will say so.
            let matches = try? evaluator.copy(evaluator.nodes(of: recall.query, for: data))
            trails[index].note(matches ?? [], at: time)
            trails[index].forget(through: time - recall.span)
        }
    }

    /// The first time after `now` when one of `wanted` loses a value by age alone.
    package func nextLoss(among wanted: [Recall], after now: Timestamp) -> Timestamp? {
        let times = wanted.compactMap { recall in
            self[recall].firstEnd(after: now - recall.span).map { $0 + recall.span }
        }
        return times.min()
    }
}
